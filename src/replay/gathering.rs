//! Moves thread switches out of library calls, wherever the error does not need them there.
//!
//! A search stops a thread at any point that leads to the error, which is mostly deep in a library. If the error
//! stays when the call runs as a whole, the fault lies between the user's calls, and the trace should say so.

use std::collections::VecDeque;
use std::time::Instant;

use interleaf_jvm::{Machine, MethodId, Position};
use interleaf_scheduler::{Choice, Event, Finding, Inspectors, Step, System};
use rustc_hash::FxHashMap;

use super::execution::is_decision;
use super::follow::observe;
use super::ownership::Own;

/// Where a thread rests, as far as the user's code can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Whereabouts {
    /// In the user's code, or at its end.
    Outside,
    /// In the call that this instruction of the user's makes, with so many frames below.
    InCall(MethodId, u16, usize),
    Background,
}

/// Steps of one thread that begin in one call.
#[derive(Clone, Copy)]
struct Fragment {
    thread: u32,
    /// Shared by the fragments of one call.
    call: usize,
    steps: usize,
    /// The thread could have gone on in the call.
    is_cut: bool,
}

struct Gatherer<'a, 'p> {
    machine: &'a mut Machine<'p>,
    inspectors: &'a Inspectors<'a, Machine<'p>>,
    own: &'a Own,
    best: Finding,
    fragments: Vec<Fragment>,
    /// The options that each thread takes at its decisions.
    options: FxHashMap<u32, VecDeque<u32>>,
}

/// A finding with the same violation. No new attempt begins after `deadline`. Leaves `machine` in its initial state.
pub fn gather<'p>(
    machine: &mut Machine<'p>,
    inspectors: &Inspectors<Machine<'p>>,
    own: &Own,
    finding: Finding,
    deadline: Instant,
) -> Finding {
    let (fragments, options) = Default::default();
    let mut gatherer = Gatherer { machine, inspectors, own, best: finding, fragments, options };
    gatherer.study();
    let mut attempt = 0;
    while Instant::now() < deadline {
        let cut = cut_calls(&gatherer.fragments);
        // All at once, and then one by one; each at its end, and then at its start.
        let groups: Vec<_> =
            [&cut[..]].into_iter().filter(|all| all.len() > 1).chain(cut.chunks(1)).collect();
        let Some(calls) = groups.get(attempt / 2) else { break };
        attempt = if gatherer.improves(calls, attempt % 2 == 0) { 0 } else { attempt + 1 };
    }
    gatherer.machine.rewind_to_start();
    gatherer.best
}

fn cut_calls(fragments: &[Fragment]) -> Vec<usize> {
    let mut calls: Vec<_> =
        fragments.iter().filter(|fragment| fragment.is_cut).map(|fragment| fragment.call).collect();
    calls.sort_unstable();
    calls.dedup();
    calls
}

impl Gatherer<'_, '_> {
    fn whereabouts(&self, thread: u32) -> Whereabouts {
        let view = self.machine.view();
        if view.thread_count() <= thread || !view.is_alive(thread) {
            return Whereabouts::Outside;
        }
        let is_own = |(_, at): &(usize, Position)| self.own.has(at.class.id);
        let mut frames = view.whole_stack(thread).enumerate();
        match frames.find(is_own) {
            Some((0, _)) => Whereabouts::Outside,
            Some((_, at)) => Whereabouts::InCall(at.method.id, at.offset, frames.take(100).count()),
            None => Whereabouts::Background,
        }
    }

    /// Takes a step, and gives where it began. A thread's first step counts as beginning where it ends.
    fn step(&mut self, choice: Choice) -> Option<Whereabouts> {
        let before = self.machine.view().has_begun(choice.thread).then(|| self.whereabouts(choice.thread));
        (self.machine.step(choice) == Ok(Step::Taken))
            .then(|| before.unwrap_or_else(|| self.whereabouts(choice.thread)))
    }

    /// Cuts the best path into fragments.
    fn study(&mut self) {
        self.machine.rewind_to_start();
        let (mut open, mut calls) = (FxHashMap::default(), 0..);
        (self.fragments, self.options) = Default::default();
        for choice @ Choice { thread, option } in self.best.path.clone() {
            if is_decision(self.machine, choice) {
                self.options.entry(thread).or_default().push_back(option);
            }
            let Some(start) = self.step(choice) else { return self.fragments.clear() };
            let call = open.remove(&thread).or_else(|| calls.next()).unwrap_or_default();
            let stays = start != Whereabouts::Outside && self.whereabouts(thread) == start;
            open.extend(stays.then_some((thread, call)));
            let is_cut = stays && self.machine.view().stuck_threads().all(|stuck| stuck != thread);
            let earlier = self.fragments.pop_if(|last| last.call == call).map_or(0, |last| last.steps);
            self.fragments.push(Fragment { thread, call, steps: earlier + 1, is_cut });
        }
        // The error ends the last one.
        self.fragments.last_mut().into_iter().for_each(|last| last.is_cut = false);
    }

    /// Tries `calls` as wholes, where they end or else where they begin.
    fn improves(&mut self, calls: &[usize], at_end: bool) -> bool {
        let mut places = FxHashMap::default();
        for (index, fragment) in self.fragments.iter().enumerate().filter(|(_, it)| calls.contains(&it.call))
        {
            let (place, steps) = places.entry(fragment.call).or_insert((index, 0));
            (*place, *steps) = (if at_end { index } else { *place }, *steps + fragment.steps);
        }
        let planned = |(index, &fragment): (usize, &Fragment)| match places.get(&fragment.call) {
            Some(&(place, steps)) => {
                (place == index).then_some(Fragment { steps, is_cut: false, ..fragment })
            }
            None => Some(fragment),
        };
        let plan: Vec<_> = self.fragments.iter().enumerate().filter_map(planned).collect();
        let Some(found) = self.run(&plan) else { return false };
        let to_beat = cut_calls(&self.fragments).len();
        let earlier =
            (std::mem::replace(&mut self.best, found), self.fragments.clone(), self.options.clone());
        self.study();
        let is_better = !self.fragments.is_empty() && cut_calls(&self.fragments).len() < to_beat;
        if !is_better {
            (self.best, self.fragments, self.options) = earlier;
        }
        is_better
    }

    /// Follows `plan`, and then lets the threads run on. Gives the wanted violation, if that leads to it.
    fn run(&mut self, plan: &[Fragment]) -> Option<Finding> {
        self.machine.rewind_to_start();
        let (mut plan, mut options) = (plan.iter().copied().peekable(), self.options.clone());
        let (mut path, mut taken, mut choices) = (Vec::<Choice>::new(), 0, Vec::new());
        while path.len() < 4 * self.best.path.len() + 100 {
            choices.clear();
            self.machine.choices(&mut choices);
            let can_run = |thread: &u32| choices.iter().any(|choice| choice.thread == *thread);
            let wanted = plan.peek().map(|fragment| fragment.thread);
            // A call may wait for the library's own threads.
            let helper = || choices.iter().map(|choice| choice.thread).find(|&thread| self.is_helper(thread));
            let thread = match wanted {
                Some(thread) if can_run(&thread) => Some(thread),
                Some(thread)
                    if matches!(self.whereabouts(thread), Whereabouts::InCall(..)) && taken < 100 =>
                {
                    helper()
                }
                Some(_) => None,
                None => path
                    .last()
                    .map(|last| last.thread)
                    .filter(can_run)
                    .or(choices.first().map(|first| first.thread)),
            };
            let Some(thread) = thread else {
                plan.next()?;
                taken = 0;
                continue;
            };
            let first = *choices.iter().find(|choice| choice.thread == thread)?;
            let saved =
                is_decision(self.machine, first).then(|| options.get_mut(&thread)?.pop_front()).flatten();
            let choice =
                saved.map(|option| Choice { thread, option }).filter(|saved| choices.contains(saved));
            path.push(choice.unwrap_or(first));
            let start = self.step(path[path.len() - 1])?;
            let mut violations = observe(self.machine, self.inspectors, Event::Stepped(path[path.len() - 1]));
            choices.clear();
            self.machine.choices(&mut choices);
            if choices.is_empty() {
                violations.extend(observe(self.machine, self.inspectors, Event::Ended));
            }
            if !violations.is_empty() {
                let violation =
                    violations.into_iter().find(|found| found.is_same_as(&self.best.violation))?;
                return Some(Finding { violation, path, cycle: Vec::new() });
            }
            taken += 1;
            let has_left = start == Whereabouts::Outside || self.whereabouts(thread) != start;
            let most =
                |fragment: &Fragment| if fragment.is_cut { fragment.steps } else { 4 * fragment.steps + 100 };
            if plan
                .next_if(|fragment| fragment.thread == thread && (has_left || taken >= most(fragment)))
                .is_some()
            {
                taken = 0;
            }
        }
        None
    }

    fn is_helper(&self, thread: u32) -> bool {
        self.machine.view().has_begun(thread) && self.whereabouts(thread) == Whereabouts::Background
    }
}
