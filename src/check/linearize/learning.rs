//! Learns a [`Specification`] by running a class with one call at a time. No thread is preempted: it runs
//! until it returns, waits or only goes round in circles.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use interleaf_jvm::{
    Happening, Identities, Listener, Listeners, Machine, Note, Observed, Program, SLOTS, Script, Turn, View,
    What,
};
use interleaf_listeners::{Move, Specification};
use interleaf_scheduler::{Choice, Event, Fault, Fingerprint, RoundResult, Step, System, in_rounds};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{Allowance, Budget};
use crate::search::Searcher;

/// The steps that one call may take, over all its ways.
const MOST_STEPS: usize = 20_000;
/// The choices that it may make on one way.
const MOST_FORKS: usize = 200;

/// Hands the notes of each step to the learner, which is the only one to run its machine.
#[derive(Clone, Default)]
pub struct Ear(Arc<Mutex<Vec<(u32, What)>>>);

impl Ear {
    fn notes(&self) -> std::sync::MutexGuard<'_, Vec<(u32, What)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Listener for Ear {
    type Memory = ();
    type Finding = String;

    fn property(&self) -> &str {
        "interleaf.Learner"
    }

    fn observes(&self) -> Observed {
        Observed { notes: true, ..Observed::default() }
    }

    fn hear(&self, (): &mut (), action: &Happening<'_>, _: &mut Identities, _: View<'_, '_>) {
        self.notes().push((action.thread, action.what.clone()));
    }

    fn judge(&self, _: Event, (): &(), _: View<'_, '_>) -> Vec<String> {
        Vec::new()
    }
}

pub struct Learner<'p> {
    pub machine: Machine<'p>,
    ear: Ear,
    /// The calls to try, among so many.
    menu: Vec<usize>,
    calls: usize,
    constructions: usize,
    has_threads: bool,
    /// What the last constructor that failed has thrown.
    pub failure: Option<String>,
}

/// A way from the initial state, and what the notes on it have said.
#[derive(Clone, Default)]
struct Way {
    path: Vec<Choice>,
    construction: Option<usize>,
    /// By slot, the thread if it waits to be told its next call.
    idle: [Option<u32>; SLOTS],
    /// Of the calls that have returned since the last one began.
    results: [Option<String>; SLOTS],
    /// The threads that go round in circles, and have not been helped since.
    circling: Vec<u32>,
}

impl<'p> Learner<'p> {
    pub fn start(
        searcher: &Searcher,
        program: &'p Program,
        (constructions, calls): (usize, usize),
        menu: Vec<usize>,
        has_threads: bool,
    ) -> Result<Self, Fault> {
        let mut script = Script::new((0..constructions).collect());
        // With one option there would be no choice at which to rest.
        let (none, endless) = (Turn::default(), script.endless_turn(&[&menu[..], &[0]].concat()));
        let threads = if has_threads { endless } else { none };
        script.shapes.push([none, threads, threads, threads, endless]);
        let (ear, mut listeners) = (Ear::default(), Listeners::default());
        listeners.add(ear.clone());
        let machine = searcher.launch(program, &script.entry(), listeners)?;
        Ok(Learner { machine, ear, menu, calls, constructions, has_threads, failure: None })
    }

    /// What the first `depth` calls can do.
    pub fn learn(&mut self, depth: usize, budget: &Budget) -> Result<Specification, Fault> {
        let Learner { machine, ear, menu, calls, constructions, has_threads, failure } = self;
        budget.watch(Allowance::STRICT, || {
            in_rounds(machine, |machine| {
                let specification = Specification {
                    has_threads: *has_threads,
                    calls: *calls,
                    starts: vec![Vec::new(); *constructions],
                    ..Specification::default()
                };
                let lesson = Lesson {
                    machine,
                    ear,
                    menu,
                    failure,
                    specification,
                    states: FxHashMap::default(),
                    pending: VecDeque::new(),
                    steps: 0,
                };
                RoundResult::Tentative(lesson.run(depth))
            })?
        })
    }
}

struct Lesson<'a, 'p> {
    machine: &'a mut Machine<'p>,
    ear: &'a Ear,
    menu: &'a [usize],
    failure: &'a mut Option<String>,
    specification: Specification,
    states: FxHashMap<Fingerprint, u32>,
    /// The states whose moves are not known yet, each with how many calls lead to it.
    pending: VecDeque<(u32, usize, Way)>,
    steps: usize,
}

impl Lesson<'_, '_> {
    fn run(mut self, depth: usize) -> Result<Specification, Fault> {
        self.machine.rewind_to_start();
        let mut ends = Vec::new();
        self.settle(Way::default(), None, 0, &mut ends)?;
        for (fingerprint, way) in ends {
            if let Some(construction) = way.construction {
                let state = self.state(fingerprint, 0, way);
                self.specification.starts[construction].push(state);
            }
        }
        while let Some((state, calls, way)) =
            self.pending.pop_front().filter(|next| next.1 < depth && !self.machine.is_stale())
        {
            self.machine.rewind_to_start();
            way.path.iter().try_for_each(|&choice| self.machine.step(choice).map(drop))?;
            self.specification.table[state as usize] =
                self.moves(&Way { results: Default::default(), ..way }, calls)?;
        }
        self.machine.rewind_to_start();
        self.specification.minimise();
        Ok(self.specification)
    }

    fn state(&mut self, fingerprint: Fingerprint, calls: usize, way: Way) -> u32 {
        *self.states.entry(fingerprint).or_insert_with(|| {
            let state = self.specification.table.len() as u32;
            self.specification.table.push(Vec::new());
            self.pending.push_back((state, calls, way));
            state
        })
    }

    /// Those of the current state, by label.
    fn moves(&mut self, way: &Way, calls: usize) -> Result<Vec<Vec<Move>>, Fault> {
        let (has_threads, mark) = (self.specification.has_threads, self.machine.mark());
        let mut row = vec![Vec::new(); self.specification.label(SLOTS - 1, self.specification.calls)];
        for (slot, thread) in way.idle.iter().enumerate().filter_map(|(slot, &thread)| Some((slot, thread?)))
        {
            for (option, &call) in (0..).zip(self.menu) {
                let (mut way, mut ends) = (Way { circling: Vec::new(), ..way.clone() }, Vec::new());
                self.steps = 0;
                if self.step(&mut way, Choice { thread, option })? {
                    self.settle(way, Some(thread), 0, &mut ends)?;
                }
                self.machine.rewind(&mark);
                for (fingerprint, way) in
                    ends.into_iter().filter(|(_, way)| has_threads || way.results[0].is_some())
                {
                    let answers = way
                        .results
                        .each_ref()
                        .map(|result| Some(self.specification.answer(result.as_ref()?)));
                    let next = self.state(fingerprint, calls + 1, way);
                    row[self.specification.label(slot, call)].push(Move { answers, next });
                }
            }
        }
        Ok(row)
    }

    /// Whether the step leads anywhere.
    fn step(&mut self, way: &mut Way, choice: Choice) -> Result<bool, Fault> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(Fault::Limit(format!("a call that runs alone takes more than {MOST_STEPS} steps")));
        }
        self.ear.notes().clear();
        let is_taken = self.machine.step(choice)? == Step::Taken;
        way.path.push(choice);
        for (thread, what) in self.ear.notes().iter() {
            match what.note() {
                Some(Note::Built { construction, failure: None }) => way.construction = Some(construction),
                Some(Note::Built { failure, .. }) => *self.failure = failure.map(str::to_owned),
                Some(Note::Ready { slot }) => way.idle[slot] = Some(*thread),
                Some(Note::Call { slot, .. }) => way.idle[slot] = None,
                Some(Note::Return { slot, result }) => way.results[slot] = Some(result.to_owned()),
                None => {}
            }
        }
        Ok(is_taken)
    }

    /// The choices of the threads that have something to do.
    fn choices(&self, way: &Way) -> Vec<Choice> {
        let choices = self.machine.all_choices();
        let options = |thread| choices.iter().filter(|choice| choice.thread == thread).count();
        let is_idle = |thread| way.idle.contains(&Some(thread)) && options(thread) > 1;
        choices
            .iter()
            .copied()
            .filter(|choice| !is_idle(choice.thread) && !way.circling.contains(&choice.thread))
            .collect()
    }

    /// Runs `current` as far as it goes, and then each other thread that has something to do, in every order.
    fn settle(
        &mut self,
        mut way: Way,
        mut current: Option<u32>,
        forks: usize,
        ends: &mut Vec<(Fingerprint, Way)>,
    ) -> Result<(), Fault> {
        let mut seen = FxHashSet::default();
        loop {
            let mut choices = self.choices(&way);
            if let Some(thread) =
                current.filter(|&thread| choices.iter().any(|choice| choice.thread == thread))
            {
                if !seen.insert(self.machine.fingerprint()) {
                    way.circling.push(thread);
                    current = None;
                    continue;
                }
                choices.retain(|choice| choice.thread == thread);
            } else if current.take().is_some() && !way.circling.is_empty() {
                way.circling.clear();
                continue;
            }
            match choices[..] {
                [] => {
                    ends.push((self.machine.fingerprint(), way));
                    return Ok(());
                }
                [only] if self.step(&mut way, only)? => {
                    if current.replace(only.thread) != Some(only.thread) {
                        seen.clear();
                    }
                }
                [_] => return Ok(()),
                _ if forks == MOST_FORKS => {
                    return Err(Fault::Limit(format!(
                        "a call that runs alone makes more than {MOST_FORKS} choices"
                    )));
                }
                _ => {
                    let mark = self.machine.mark();
                    for choice in choices {
                        let mut way = way.clone();
                        if self.step(&mut way, choice)? {
                            self.settle(way, Some(choice.thread), forks + 1, ends)?;
                        }
                        self.machine.rewind(&mark);
                    }
                    return Ok(());
                }
            }
        }
    }
}
