//! Follows a schedule whose places inside the library no longer fit, as after an upgrade of the JDK or of
//! interleaf. The user's code must still run in the saved turns. The library's steps between them are searched.

use interleaf_jvm::{Happening, Machine, Mark, Origin, Position, Program, What};
use interleaf_scheduler::{Choice, Event, Fault, Fingerprint, Inspectors, Step, System};
use rustc_hash::FxHashSet;

use super::follow::{Followed, judge_last_state, observe};
use super::turns::{code_of, count_at};
use crate::report::{Place, Schedule, Turn};

/// A search that takes more steps gives up.
const MOST_STEPS: usize = 2_000_000;

/// Whether the user's properties object to a path and the cycle that follows it.
pub type Objection<'a> = &'a mut dyn FnMut(&[Choice], &[Choice]) -> Result<bool, Fault>;

pub enum Found {
    Violation(Followed),
    /// The first run that takes all the turns.
    Harmless(Followed),
    Nothing,
}

/// Whether a turn stops its thread inside the library.
pub fn ends_in_library(turn: &Turn, program: &Program) -> bool {
    let is_users = |place: &Place| users_frame(place, program) == Some(&place.code);
    !turn.through.iter().chain(&turn.stops_at).all(is_users)
}

/// The part of a place that is in the user's code.
fn users_frame<'a>(place: &'a Place, program: &Program) -> Option<&'a str> {
    let frame = place.code.rsplit(" in ").next()?;
    let (class, _method) = frame.split_once('(')?.0.rsplit_once('.')?;
    (program.load(&class.replace('.', "/")).ok()?.origin == Origin::User).then_some(frame)
}

/// What a turn says of the user's code.
struct Leg<'a> {
    turn: &'a Turn,
    /// How often it must act at `turn.through`.
    passes: usize,
    stops_at: Option<&'a str>,
    /// A pool may give the work to another of its threads.
    is_any_threads: bool,
}

/// How far a run has come in the schedule.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Progress {
    leg: usize,
    /// The thread that has begun this leg.
    runner: Option<u32>,
    passes: usize,
    choices_used: usize,
    /// The state to which the cycle must return.
    cycle_from: Option<Fingerprint>,
}

#[derive(Clone, Copy)]
enum Move {
    Take(Choice),
    EndLeg,
}

struct Node {
    mark: Mark,
    progress: Progress,
    depth: usize,
    cycle_start: Option<usize>,
    /// The most promising is last.
    moves: Vec<Move>,
}

/// `machine` is as for [`follow`](super::follow::follow).
pub fn follow_loosely<'p>(
    machine: &mut Machine<'p>,
    inspectors: &Inspectors<Machine<'p>>,
    schedule: &Schedule,
    objects: Objection,
) -> Result<Found, Fault> {
    let (program, turns) = (machine.program, || schedule.turns.iter().chain(&schedule.cycle));
    let is_the_librarys = |thread| {
        let mut stops = turns().filter(|turn| turn.thread == thread).flat_map(|turn| &turn.stops_at);
        stops.any(|place| users_frame(place, program).is_none())
    };
    let leg = |turn| {
        let &Turn { thread, ref through, times, ref stops_at, .. } = turn;
        let counts = through.as_ref().is_some_and(|place| users_frame(place, program) == Some(&place.code));
        let stops_at = stops_at.as_ref().and_then(|place| users_frame(place, program));
        Leg {
            turn,
            passes: if counts { times } else { 0 },
            stops_at,
            is_any_threads: is_the_librarys(thread),
        }
    };
    machine.set_recording(true);
    let mut search = LooseSearch {
        machine,
        inspectors,
        objects,
        legs: turns().map(leg).collect(),
        first_cycle_leg: (!schedule.cycle.is_empty()).then_some(schedule.turns.len()),
        path: Vec::new(),
        stack: Vec::new(),
        seen: FxHashSet::default(),
        found: Found::Nothing,
    };
    let found = search.run().map(|()| search.found);
    machine.set_recording(false);
    machine.rewind_to_start();
    found
}

struct LooseSearch<'a, 'p> {
    machine: &'a mut Machine<'p>,
    inspectors: &'a Inspectors<'a, Machine<'p>>,
    objects: Objection<'a>,
    legs: Vec<Leg<'a>>,
    first_cycle_leg: Option<usize>,
    path: Vec<Choice>,
    stack: Vec<Node>,
    seen: FxHashSet<(Fingerprint, Progress)>,
    found: Found,
}

impl LooseSearch<'_, '_> {
    fn run(&mut self) -> Result<(), Fault> {
        self.enter(Progress::default(), None)?;
        for _ in 0..MOST_STEPS {
            while self.stack.pop_if(|node| node.moves.is_empty()).is_some() {}
            let Some(node) = self.stack.last_mut() else { break };
            if matches!(self.found, Found::Violation(_)) || self.machine.is_stale() {
                break;
            }
            self.machine.rewind(&node.mark);
            self.path.truncate(node.depth);
            let (progress, cycle_start) = (node.progress, node.cycle_start);
            let next = match node.moves.pop().expect("it has moves") {
                Move::Take(choice) => self.take(choice, progress)?,
                Move::EndLeg => Some(Progress {
                    leg: progress.leg + 1,
                    cycle_from: progress.cycle_from,
                    ..Progress::default()
                }),
            };
            next.map_or(Ok(()), |next| self.enter(next, cycle_start))?;
        }
        Ok(())
    }

    /// Gives the progress after a step, unless the search ends there.
    fn take(&mut self, choice: Choice, progress: Progress) -> Result<Option<Progress>, Fault> {
        let before = self.users_place(choice.thread);
        if self.machine.step(choice)? == Step::Abandoned {
            return Ok(None);
        }
        let happenings = self.machine.take_recorded();
        let is_users = |happening: &Happening| {
            matches!(happening.what, What::Choose(_))
                || happening.stack.first().is_some_and(Position::is_users)
        };
        let runs_users_code = happenings.iter().any(is_users) || self.users_place(choice.thread) != before;
        let next = if runs_users_code { self.advance(progress, choice, &happenings) } else { Some(progress) };
        if next.is_some() {
            self.path.push(choice);
            let violations = observe(self.machine, self.inspectors, Event::Stepped(choice));
            if !violations.is_empty() {
                self.found =
                    Found::Violation(Followed { path: self.path.clone(), cycle: Vec::new(), violations });
                return Ok(None);
            }
        }
        Ok(next)
    }

    /// `None` if the schedule does not let this step run the user's code.
    fn advance(&self, progress: Progress, choice: Choice, happenings: &[Happening]) -> Option<Progress> {
        let leg = self.legs.get(progress.leg)?;
        let may_begin = leg.turn.thread == choice.thread || leg.is_any_threads && choice.thread != 0;
        if !progress.runner.map_or(may_begin, |runner| runner == choice.thread) {
            return None;
        }
        let mut choices_used = progress.choices_used;
        if happenings.iter().any(|happening| matches!(happening.what, What::Choose(_))) {
            // The saved choices also have those that the library made.
            choices_used +=
                1 + leg.turn.choices[choices_used..].iter().position(|&saved| saved == choice.option)?;
        }
        let passes = leg.passes.min(progress.passes + count_at(leg.turn.through.as_ref(), happenings));
        Some(Progress { runner: Some(choice.thread), passes, choices_used, ..progress })
    }

    fn enter(&mut self, mut progress: Progress, mut cycle_start: Option<usize>) -> Result<(), Fault> {
        let state = self.machine.fingerprint();
        if self.first_cycle_leg == Some(progress.leg) && cycle_start.is_none() {
            (progress.cycle_from, cycle_start) = (Some(state), Some(self.path.len()));
        }
        if !self.seen.insert((state, progress)) {
            return Ok(());
        }
        if progress.leg == self.legs.len() && progress.cycle_from.is_none_or(|first| first == state) {
            self.judge(cycle_start.unwrap_or(self.path.len()))?;
        }
        let moves = self.moves(progress);
        self.stack.push(Node {
            mark: self.machine.mark(),
            progress,
            depth: self.path.len(),
            cycle_start,
            moves,
        });
        Ok(())
    }

    fn moves(&self, progress: Progress) -> Vec<Move> {
        let mut choices = self.machine.all_choices();
        let leg = self.legs.get(progress.leg);
        let runner = progress.runner.or(leg.map(|leg| leg.turn.thread));
        choices.sort_by_key(|choice| Some(choice.thread) == runner);
        let has_arrived = leg.zip(runner).is_some_and(|(leg, runner)| {
            progress.passes == leg.passes
                && self.users_place(runner).first().map(String::as_str) == leg.stops_at
        });
        let failed = self.machine.view().failure().is_some();
        choices.into_iter().map(Move::Take).chain((has_arrived || failed).then_some(Move::EndLeg)).collect()
    }

    /// Judges a run that has taken all the turns.
    fn judge(&mut self, cycle_start: usize) -> Result<(), Fault> {
        let violations = judge_last_state(self.machine, self.inspectors);
        let (path, cycle) = self.path.split_at(cycle_start);
        let is_wrong = !violations.is_empty() || (self.objects)(path, cycle)?;
        let followed = Followed { path: path.into(), cycle: cycle.into(), violations };
        match self.found {
            _ if is_wrong => self.found = Found::Violation(followed),
            Found::Nothing => self.found = Found::Harmless(followed),
            _ => {}
        }
        Ok(())
    }

    /// The user's frames of a thread, top first.
    fn users_place(&self, thread: u32) -> Vec<String> {
        let view = self.machine.view();
        let frames = (thread < view.thread_count()).then(|| view.frames_of(thread));
        frames.into_iter().flatten().filter(Position::is_users).map(|frame| code_of(&[frame])).collect()
    }
}
