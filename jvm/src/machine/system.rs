//! The machine as a transition system.

use interleaf_scheduler::{Choice, Fault, Fingerprint, Step, System};

use super::{Machine, narrowing, one_outcome, rounds};
use crate::exec::{Mark, Mode, Vm};
use crate::jdk::Owner;
use crate::location::Location;
use crate::operation::What;
use crate::program::Position;
use crate::reduce::{Assumption, Merging, Race, RacingAccess};
use crate::state::{FilteredWords, MAIN, Rewind};

impl System for Machine<'_> {
    type Mark = Mark;

    #[inline]
    fn choices(&self, choices: &mut Vec<Choice>) {
        let (state, before) = (&self.vm.state, choices.len());
        if self.has_ended_early() {
            return;
        }
        state.waits().list_choices(choices);
        if choices.len() == before {
            state.waits().list_long_timeouts(choices);
        } else if choices.len() > before + 1
            && choices[before].thread == MAIN
            && self.vm.reducer.symmetry.holds_main_back(&state.threads)
        {
            choices.remove(before);
        }
    }

    #[inline]
    fn last_resorts(&self, choices: &mut Vec<Choice>) {
        let (state, before) = (&self.vm.state, choices.len());
        state.waits().list_long_timeouts(choices);
        if choices.len() > before
            && (self.has_ended_early()
                || !state.threads.alive().any(|(index, thread)| state.waits().can_run(index, thread)))
        {
            choices.truncate(before);
        }
    }

    fn step(&mut self, choice: Choice) -> Result<Step, Fault> {
        let step = self.vm.step(choice, |_, _| Ok(())).inspect_err(|_| self.vm.observed.clear())?;
        if self.vm.reducer.symmetry.is_arriving && step == Step::Taken {
            rounds::check_joins(&mut self.vm);
        }
        if !self.vm.observed.is_empty() {
            let actions = std::mem::take(&mut self.vm.observed);
            let memory = self.listeners.hear(&actions, self.view());
            self.vm.state.memories.replace(memory);
        }
        Ok(step)
    }

    fn fingerprint(&mut self) -> Fingerprint {
        let Vm { state, reducer, walk, mode, .. } = &mut self.vm;
        let is_recording = matches!(mode, Mode::Record(_));
        if self.program.has_filters() {
            reducer.levels.assumptions().rely_on(Assumption::FilteredFields);
            return self.filtered.without(state, |state| {
                walk.hash_state::<true>(state, &Merging::new(reducer, state, is_recording))
            });
        }
        walk.hash_state::<false>(state, &Merging::new(reducer, state, is_recording))
    }

    #[inline]
    fn mark(&mut self) -> Mark {
        self.vm.mark()
    }

    #[inline]
    fn rewind(&mut self, mark: &Mark) {
        self.vm.rewind(mark);
    }

    fn condense(&mut self, mark: &Mark) {
        self.vm.condense(mark);
    }

    fn fork(&self) -> Self {
        let Machine {
            program,
            vm,
            listeners,
            initial,
            preloaded,
            setup_number,
            late_literals,
            merges_states,
            ends_early,
            has_one_outcome,
            setup_instructions,
            filtered: _,
        } = self;
        let (listeners, filtered) = (listeners.clone(), FilteredWords::default());
        Machine {
            program,
            vm: vm.fork(),
            listeners,
            initial: *initial,
            preloaded: *preloaded,
            setup_number: *setup_number,
            late_literals: *late_literals,
            merges_states: *merges_states,
            ends_early: *ends_early,
            has_one_outcome: *has_one_outcome,
            setup_instructions: *setup_instructions,
            filtered,
        }
    }

    #[inline]
    fn begin_siblings(&mut self) {
        self.vm.reducer.begin_siblings();
    }

    #[inline]
    fn end_siblings(&mut self) {
        if let Some(exclusive) = self.vm.state.threads.exclusive() {
            try_excluded_threads(self, exclusive);
        }
        self.vm.reducer.end_siblings(&self.vm.state, &self.vm.linker.map);
        if !self.vm.reducer.races().is_empty() {
            trace_races_to_users(self);
        }
    }

    #[inline]
    fn checks_lone_choices(&self) -> bool {
        self.vm.state.threads.exclusive().is_some()
    }

    #[inline]
    fn hasten(&mut self, choices: &mut Vec<Choice>) {
        narrowing::hasten(self, choices);
    }

    fn try_narrowing(&mut self, always: bool) {
        narrowing::try_out(self, always);
    }

    #[inline]
    fn narrows(&self) -> bool {
        self.vm.reducer.notes_uses || self.has_one_outcome == Some(true)
    }

    fn narrow(&mut self, choices: &mut Vec<Choice>) {
        if self.has_one_outcome == Some(true) {
            *choices = Vec::from_iter(one_outcome::pick(choices));
        } else {
            narrowing::narrow(self, choices);
        }
    }

    fn stop_narrowing(&mut self) {
        self.vm.reducer.levels.expose(Location::NEGLECT);
    }

    fn needs_order(&self) -> bool {
        self.vm.is_ordered() || self.program.settings.keeps_tree_output
    }

    fn mute(&mut self, muted: bool) {
        self.vm.trail.is_muted = muted;
    }

    #[inline]
    fn is_stale(&self) -> bool {
        self.vm.reducer.levels.is_stale() || self.late_literals != self.program.late_literals()
    }

    fn restart(&mut self) -> Result<(), Fault> {
        self.rewind_to_start();
        self.vm.trail.restart();
        self.filtered = FilteredWords::default();
        rounds::begin(self)
    }

    fn last_target(&self) -> Option<u64> {
        self.vm.reducer.last_target()
    }

    /// Equal for threads that rest at the same point, reached through the same nearest calls.
    fn place(&self, thread: u32) -> u64 {
        let pcs = self.vm.state.frames.pcs(self.vm.state.threads[thread].top).take(8);
        pcs.fold(0, |place, pc| (place ^ u64::from(pc)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(23))
    }

    fn instructions(&self) -> u64 {
        self.vm.instructions()
    }

    fn memory(&self) -> usize {
        self.vm.bytes()
    }
}

/// Other threads cannot run inside an atomic section, but what they are about to do can race with it.
#[cold]
fn try_excluded_threads(machine: &mut Machine<'_>, exclusive: u32) {
    let mark = machine.mark();
    for thread in (0..machine.vm.state.threads.count()).filter(|&thread| thread != exclusive) {
        let (record, waits) = (&machine.vm.state.threads[thread], machine.vm.state.waits());
        if record.is_alive() && waits.can_run(thread, record) {
            // If this step faults, so will the real one.
            let _ = machine.step(Choice { thread, option: 0 });
            machine.rewind(&mark);
        }
    }
}

/// Moves each racing access inside the library to the line that calls it, and leaves out the races of others' jars.
#[cold]
fn trace_races_to_users(machine: &mut Machine<'_>) {
    for index in 0..machine.vm.reducer.races().len() {
        let Race { cell, accesses } = machine.vm.reducer.races()[index];
        let traced = accesses.map(|access| {
            let is_access = |what: &What| match *what {
                What::Read(touched, _) => touched == cell && !access.is_write,
                What::Write(touched, _) => touched == cell && access.is_write,
                _ => false,
            };
            let happenings =
                if access.position.is_users() { Vec::new() } else { machine.rehearse(access.choice) };
            let stack =
                happenings.into_iter().rfind(|happening| is_access(&happening.what)).map(|found| found.stack);
            let position = stack.into_iter().flatten().find(Position::is_users).unwrap_or(access.position);
            RacingAccess { position, ..access }
        });
        machine.vm.reducer.races_mut()[index].accesses = traced;
    }
    let (program, reducer) = (machine.program, &mut machine.vm.reducer);
    let is_foreign = |access: &RacingAccess<'_>| program.owner(access.position.class) == Owner::Foreign;
    let foreign = reducer.races_mut().extract_if(.., |race| race.accesses.iter().all(is_foreign));
    for race in foreign.collect::<Vec<_>>() {
        reducer.levels.note_foreign_race(race.cell.location);
    }
}
