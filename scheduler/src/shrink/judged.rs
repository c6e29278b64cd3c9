//! Shrinking a finding that depends on the whole run, such as a liveness violation.

use std::time::Instant;

use super::edits::{Editable, edit, without_loops};
use super::{Cost, ShrinkBudget};
use crate::{Choice, Finding, System, Violation};

/// Runs a path and then a cycle from the initial state, and gives the violation that they show.
/// It must refuse steps that cannot be taken.
pub type Judge<'a, S> = &'a dyn Fn(&mut S, &[Choice], &[Choice]) -> Option<Violation>;

/// Like [`shrink`](super::shrink), but by edits alone: first of the cycle, then of the way to it.
pub fn shrink_judged<S: System>(
    system: &mut S,
    judge: Judge<S>,
    finding: Finding,
    budget: ShrinkBudget,
) -> Finding {
    let mut editor = RunEditor {
        initial: system.mark(),
        system,
        judge,
        best: finding,
        edits_cycle: true,
        steps_left: budget.editing_steps,
        deadline: budget.deadline(),
    };
    edit(&mut editor);
    editor.edits_cycle = false;
    edit(&mut editor);
    // Gathering a thread's steps can bring it back to a state that it has just left.
    let straight = without_loops(editor.system, &editor.best.path);
    editor.system.rewind(&editor.initial);
    if editor.improves(straight) {
        edit(&mut editor);
    }
    editor.best
}

struct RunEditor<'a, S: System> {
    system: &'a mut S,
    judge: Judge<'a, S>,
    initial: S::Mark,
    best: Finding,
    edits_cycle: bool,
    steps_left: u64,
    deadline: Instant,
}

impl<S: System> Editable for RunEditor<'_, S> {
    fn path(&self) -> &[Choice] {
        if self.edits_cycle { &self.best.cycle } else { &self.best.path }
    }

    fn may_go_on(&self) -> bool {
        self.steps_left > 0 && Instant::now() < self.deadline
    }

    fn improves(&mut self, plan: Vec<Choice>) -> bool {
        if Cost::of(&plan) >= Cost::of(self.path()) {
            return false;
        }
        let (path, cycle) =
            if self.edits_cycle { (self.best.path.clone(), plan) } else { (plan, self.best.cycle.clone()) };
        self.steps_left = self.steps_left.saturating_sub((path.len() + cycle.len()) as u64);
        let judgement = (self.judge)(self.system, &path, &cycle);
        self.system.rewind(&self.initial);
        judgement.map(|violation| self.best = Finding { violation, path, cycle }).is_some()
    }
}
