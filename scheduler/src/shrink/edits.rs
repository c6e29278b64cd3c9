//! Shrinking by edits: drop threads, then drop or regroup stretches of the path, and run the result.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::{Cost, Shrinker, runs};
use crate::{Choice, Finding, Step, System};

/// A path that edits can be tried on.
pub(super) trait Editable {
    fn path(&self) -> &[Choice];

    fn may_go_on(&self) -> bool;

    /// Tries `plan`. If that leads to a cheaper path, takes it.
    fn improves(&mut self, plan: Vec<Choice>) -> bool;
}

/// Tries edits until none helps.
pub(super) fn edit(subject: &mut impl Editable) {
    loop {
        let before = Cost::of(subject.path());
        edit_windows(subject, before.switches + 1);
        drop_threads(subject);
        let mut width = Cost::of(subject.path()).switches;
        while width > 0 {
            edit_windows(subject, width);
            width = if width > 6 { width / 2 } else { width - 1 };
        }
        if Cost::of(subject.path()) == before {
            return;
        }
    }
}

/// Most threads of a large program have no part in its bug. Tries the path without half of them, then
/// without each quarter, and so on.
fn drop_threads(subject: &mut impl Editable) {
    let mut size = usize::MAX;
    while size > 1 {
        let threads =
            Vec::from_iter(subject.path().iter().map(|choice| choice.thread).collect::<BTreeSet<_>>());
        size = size.min(threads.len()).div_ceil(2);
        for group in threads.rchunks(size.max(1)) {
            if !subject.may_go_on() {
                return;
            }
            let is_kept = |choice: &&Choice| group.binary_search(&choice.thread).is_err();
            subject.improves(subject.path().iter().filter(is_kept).copied().collect());
        }
    }
}

/// Tries the edits on stretches of `width` runs.
fn edit_windows(subject: &mut impl Editable, width: usize) {
    let mut first = 0;
    while subject.may_go_on() {
        let path = subject.path().to_vec();
        let start: usize = runs(&path).take(first).map(<[_]>::len).sum();
        let length: usize = runs(&path[start..]).take(width).map(<[_]>::len).sum();
        if length == 0 {
            return;
        }
        let (before, rest) = path.split_at(start);
        let (window, after) = rest.split_at(length);
        let replacements = [Vec::new(), pulled_forward(window), pushed_back(window)];
        let mut edited = replacements.iter().filter(|edit| *edit != window);
        if !edited.any(|edit| subject.improves([before, edit, after].concat())) {
            first += (width / 2).max(1);
        }
    }
}

/// `path` without the stretches that lead back to the state in which they begin. It starts in the current state.
pub(super) fn without_loops<S: System>(system: &mut S, path: &[Choice]) -> Vec<Choice> {
    let mut states = Vec::with_capacity(path.len());
    for &choice in path {
        states.push(system.fingerprint());
        if system.step(choice) != Ok(Step::Taken) {
            return path.to_vec();
        }
    }
    let last_visit: FxHashMap<_, _> = states.iter().zip(0..).collect();
    let leaving = |index: usize| states.get(index).map(|state| last_visit[state]);
    std::iter::successors(leaving(0), |&index| leaving(index + 1)).map(|index| path[index]).collect()
}

impl<S: System> Editable for Shrinker<'_, S> {
    fn path(&self) -> &[Choice] {
        &self.best.path
    }

    fn may_go_on(&self) -> bool {
        self.has_budget()
    }

    /// Follows `plan` as far as it can be followed, then lets threads run on. Keeps a better finding.
    fn improves(&mut self, plan: Vec<Choice>) -> bool {
        self.system.rewind(&self.initial);
        let to_beat = Cost::of(&self.best.path);
        let mut plan = Plan { waiting: plan.into(), next: 0 };
        let (mut path, mut cost) = (Vec::new(), Cost::default());
        while cost < to_beat && cost.steps <= self.most_steps() && self.has_budget() {
            let last = path.last().copied();
            if let Some(violation) = self.violation(last) {
                self.best = Finding { violation, path, cycle: Vec::new() };
                return true;
            }
            let Some(choice) = plan.pick(&self.choices(), last) else { break };
            if !self.step(choice) {
                break;
            }
            cost = cost.after(last, choice);
            path.push(choice);
        }
        false
    }
}

/// Choices in the order wanted. One whose thread cannot run yet waits for a later switch.
struct Plan {
    waiting: VecDeque<Choice>,
    /// Where the entry after the last one taken is.
    next: usize,
}

impl Plan {
    fn pick(&mut self, choices: &[Choice], last: Option<Choice>) -> Option<Choice> {
        let of_thread = |wanted: &Choice| choices.iter().find(|choice| choice.thread == wanted.thread);
        let nearest = |wanted: &Choice| choices.iter().find(|choice| *choice == wanted).or(of_thread(wanted));
        let running = last.as_ref().and_then(of_thread);
        let goes_on = running.zip(self.waiting.get(self.next)).is_some_and(|(a, b)| a.thread == b.thread);
        let index =
            if goes_on { Some(self.next) } else { self.waiting.iter().position(|c| of_thread(c).is_some()) };
        let Some(index) = index else { return running.or(choices.first()).copied() };
        self.next = index;
        nearest(&self.waiting.remove(index)?).copied()
    }
}

/// Each thread's steps, gathered where it first runs.
fn pulled_forward(window: &[Choice]) -> Vec<Choice> {
    gathered_at(window, window.iter().enumerate().rev())
}

/// Each thread's steps, gathered where it last runs.
fn pushed_back(window: &[Choice]) -> Vec<Choice> {
    gathered_at(window, window.iter().enumerate())
}

/// A thread's last entry in `positions` decides its place.
fn gathered_at<'a>(window: &[Choice], positions: impl Iterator<Item = (usize, &'a Choice)>) -> Vec<Choice> {
    let places: FxHashMap<_, _> = positions.map(|(index, choice)| (choice.thread, index)).collect();
    let mut gathered = window.to_vec();
    gathered.sort_by_key(|choice| places[&choice.thread]);
    gathered
}
