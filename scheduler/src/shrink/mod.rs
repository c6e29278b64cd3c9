//! Makes a finding easier to read: the fewest thread switches, then the fewest steps.
//!
//! Cheap edits of the path come first, since they also help where the state space is vast. Then a
//! bounded search looks for the true minimum. Every candidate is run and judged by the inspectors, so
//! the result is a real execution with the same violation, however early the budget ends.

mod edits;
mod judged;
mod minimum;

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use edits::{Editable, edit, without_loops};
pub use judged::{Judge, shrink_judged};

use crate::{Choice, Event, Fault, Finding, Fingerprint, Inspectors, Step, System, Violation, try_siblings};

/// Counting steps keeps the result repeatable. The clock only guards against slow steps.
#[derive(Clone, Copy, Debug)]
pub struct ShrinkBudget {
    pub editing_steps: u64,
    pub searching_steps: u64,
    pub time: Duration,
}

impl Default for ShrinkBudget {
    fn default() -> Self {
        Self { editing_steps: 50_000, searching_steps: 5_000, time: Duration::from_millis(250) }
    }
}

impl ShrinkBudget {
    fn deadline(self) -> Instant {
        const DAY: Duration = Duration::from_secs(24 * 60 * 60);
        Instant::now() + self.time.min(DAY)
    }
}

/// The best finding with the same violation. `system` must be in the initial state of the round that
/// made `finding`, and is left there. A finding with a cycle is returned as it is.
pub fn shrink<S: System>(
    system: &mut S,
    inspectors: &Inspectors<S>,
    finding: Finding,
    budget: ShrinkBudget,
) -> Finding {
    if !finding.cycle.is_empty() {
        return finding;
    }
    let initial = system.mark();
    let mut shrinker = Shrinker {
        system,
        inspectors,
        initial,
        best: finding,
        needs_expansion: false,
        last_resorts: FxHashSet::default(),
        steps_left: budget.editing_steps,
        deadline: budget.deadline(),
    };
    if shrinker.study_original() {
        shrinker.system.rewind(&shrinker.initial);
        let straight = without_loops(shrinker.system, &shrinker.best.path);
        shrinker.improves(straight);
        edit(&mut shrinker);
        shrinker.steps_left = budget.searching_steps;
        shrinker.search_for_minimum();
    }
    shrinker.system.rewind(&shrinker.initial);
    shrinker.best
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    switches: usize,
    steps: usize,
}

impl Cost {
    fn of(path: &[Choice]) -> Self {
        Self { switches: runs(path).count().saturating_sub(1), steps: path.len() }
    }

    /// The cost once `choice` follows `previous`.
    fn after(self, previous: Option<Choice>, choice: Choice) -> Self {
        let switches = previous.is_some_and(|previous| previous.thread != choice.thread);
        Self { switches: self.switches + usize::from(switches), steps: self.steps + 1 }
    }
}

/// The stretches of `path` in which one thread runs.
fn runs(path: &[Choice]) -> impl Iterator<Item = &[Choice]> {
    path.chunk_by(|a, b| a.thread == b.thread)
}

struct Shrinker<'a, S: System> {
    system: &'a mut S,
    inspectors: &'a Inspectors<'a, S>,
    initial: S::Mark,
    best: Finding,
    /// Whether the violation shows only once all of a state's choices have been tried.
    needs_expansion: bool,
    /// Those that the original took. Only a search can tell where others would be allowed.
    last_resorts: FxHashSet<(Fingerprint, Choice)>,
    steps_left: u64,
    deadline: Instant,
}

impl<S: System> Shrinker<'_, S> {
    /// Runs the original path, and tells whether it shows the violation.
    fn study_original(&mut self) -> bool {
        let path = self.best.path.clone();
        for &choice in &path {
            if !self.ordinary_choices().contains(&choice) {
                self.last_resorts.insert((self.system.fingerprint(), choice));
            }
            if !self.step(choice) {
                return false;
            }
        }
        self.needs_expansion = self.violation(path.last().copied()).is_none();
        self.violation(path.last().copied()).is_some()
    }

    fn has_budget(&self) -> bool {
        self.steps_left > 0 && Instant::now() < self.deadline
    }

    /// A path with fewer switches may be longer, but one thread must not run on without end.
    fn most_steps(&self) -> usize {
        2 * self.best.path.len() + 32
    }

    fn ordinary_choices(&self) -> Vec<Choice> {
        let mut choices = Vec::new();
        self.system.choices(&mut choices);
        choices
    }

    fn choices(&mut self) -> Vec<Choice> {
        let mut choices = self.ordinary_choices();
        if !self.last_resorts.is_empty() {
            let (state, mut further) = (self.system.fingerprint(), Vec::new());
            self.system.last_resorts(&mut further);
            choices
                .extend(further.into_iter().filter(|&choice| self.last_resorts.contains(&(state, choice))));
        }
        choices
    }

    /// Whether the step leads to a state. A fault on a path that the search never took is no verdict.
    fn step(&mut self, choice: Choice) -> bool {
        let outcome = self.system.step(choice);
        self.steps_left = self.steps_left.saturating_sub(1);
        if outcome == Err(Fault::Stopped) {
            self.deadline = Instant::now();
        }
        outcome == Ok(Step::Taken)
    }

    /// The wanted violation, if it shows in the current state, which `last` led to.
    fn violation(&mut self, last: Option<Choice>) -> Option<Violation> {
        let choices = self.ordinary_choices();
        let mut violations = Vec::new();
        if let Some(choice) = last {
            self.observe(Event::Stepped(choice), &mut violations);
        }
        if choices.is_empty() {
            self.observe(Event::Ended, &mut violations);
        } else if self.needs_expansion {
            try_siblings(self.system, &choices);
            self.steps_left = self.steps_left.saturating_sub(choices.len() as u64);
            self.observe(Event::Expanded, &mut violations);
        }
        let wanted = &self.best.violation;
        violations.into_iter().find(|found| found.is_same_as(wanted))
    }

    fn observe(&mut self, event: Event, violations: &mut Vec<Violation>) {
        for inspector in self.inspectors {
            inspector.inspect(event, self.system, violations);
        }
    }
}
