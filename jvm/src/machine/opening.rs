//! The opening is the step that leaves the initial state when that has one choice. Main usually starts all
//! its threads in it. Every other state descends from its end, so what holds there can shape the round.

use interleaf_scheduler::{Choice, Step, System};

use super::Machine;
use super::access::Phase;
use crate::Reduction;

impl Machine<'_> {
    /// Tries the opening, to find this round's twins and head starts. The machine is in its initial state.
    pub(super) fn study_opening(&mut self) {
        let settings = &self.program.settings;
        let is_wanted = settings.merges_equivalent_states && !settings.watch_from_start;
        if !is_wanted || self.sharing.reduction < Reduction::Full || !self.is_opening || self.needs_order() {
            return;
        }
        // If it faults, so will the search.
        if self.step(Choice { thread: 0, option: 0 }) == Ok(Step::Taken) && self.threads[0].atomic_depth == 0
        {
            self.symmetry = self.find_twins();
            self.head_starts = self.find_head_starts();
        }
        self.rewind_to_start();
    }

    /// Runs a thread's free actions. True if what stopped it is that its next action is not free.
    pub(super) fn step_freely(&mut self, thread: u32) -> bool {
        let mut stack = std::mem::take(&mut self.stack);
        self.resume(Choice { thread, option: 0 }, &mut stack);
        self.phase = Phase::Sealed;
        let step = self.complete(&mut stack);
        self.stack = stack;
        step == Ok(Step::Taken) && self.phase == Phase::Refused
    }
}
