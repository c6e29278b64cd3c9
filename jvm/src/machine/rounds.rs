//! Begins a round: runs the setup, and studies the first step.
//!
//! Main usually starts all its threads in the first step. Every other state descends from its end, so what
//! holds there can shape the round.

use interleaf_classfile::arithmetic::Word;
use interleaf_scheduler::{Choice, Fault, Step, System};

use super::{Machine, one_outcome};
use crate::exec::{Mode, Vm};
use crate::library;
use crate::location::Location;
use crate::reduce::{Candidates, Early, HeadStart, Lookahead, Phase, Symmetry};
use crate::state::{MAIN, Rewind, Stage, Thread, Until};

const MAINS_TURN: Choice = Choice { thread: MAIN, option: 0 };

/// The machine is new, or in the initial state of the round before.
pub fn begin(machine: &mut Machine<'_>) -> Result<(), Fault> {
    let mode = std::mem::replace(&mut machine.vm.mode, Mode::Search);
    let reducer = &mut machine.vm.reducer;
    (reducer.notes_uses, reducer.hastens, reducer.early) = (false, false, Early::Never);
    loop {
        let number = setup_number(machine);
        if std::mem::replace(&mut machine.setup_number, number) != number {
            (machine.vm, machine.preloaded) = (machine.vm.anew(library::link_native)?, 0);
        }
        machine.late_literals = machine.program.late_literals();
        set_up(machine)?;
        if setup_number(machine) == number {
            break;
        }
    }
    let mut choices = Vec::new();
    machine.choices(&mut choices);
    machine.vm.state.globals.stage = if choices.len() == 1 { Stage::FirstStep } else { Stage::Search };
    machine.initial = machine.mark();
    if choices.len() == 1 && machine.merges_states() {
        study_first_step(&mut machine.vm);
        let first_top = machine.vm.state.globals.first_top;
        machine.vm.reducer.levels.place_uses(first_top);
        machine.rewind_to_start();
    }
    choose_shortcuts(machine);
    let reducer = &machine.vm.reducer;
    tracing::debug!(
        one_outcome = machine.has_one_outcome == Some(true),
        persistent_sets = reducer.notes_uses,
        early_accesses = !matches!(reducer.early, Early::Never),
        twins = reducer.symmetry.families().iter().map(Vec::len).sum::<usize>(),
        "a round begins"
    );
    machine.vm.mode = mode;
    Ok(())
}

/// Of those that leave out choices or move accesses, a round takes one at most.
fn choose_shortcuts(machine: &mut Machine<'_>) {
    let may_narrow = machine.merges_states() && !machine.vm.reducer.levels.is_exposed(Location::NEGLECT);
    let has_one_outcome =
        may_narrow && machine.has_one_outcome.unwrap_or_else(|| one_outcome::is_proved(machine));
    machine.has_one_outcome = Some(has_one_outcome);
    if has_one_outcome || !machine.merges_states() {
        return;
    }
    let reducer = &mut machine.vm.reducer;
    if may_narrow && reducer.levels.is_exposed(Location::NARROWING) {
        reducer.levels.adopt_uses();
        reducer.notes_uses = true;
    } else {
        reducer.hastens = true;
        reducer.early = reducer.levels.early().map_or(Early::Never, |locations| Early::At(locations.into()));
    }
}

/// Rises whenever the setup must be run again.
fn setup_number(machine: &Machine<'_>) -> usize {
    machine.vm.reducer.levels.setup_number() + machine.program.late_literals()
}

/// Runs main alone up to the initial state, and there initialises the library classes that were asked for.
fn set_up(machine: &mut Machine<'_>) -> Result<(), Fault> {
    let (program, vm) = (machine.program, &mut machine.vm);
    let preloads = vm.reducer.levels.begin_round(program);
    (vm.reducer.symmetry, vm.reducer.head_starts, vm.state.globals.stage) =
        (Symmetry::default(), Vec::new(), Stage::Setup);
    let new = &preloads[std::mem::replace(&mut machine.preloaded, preloads.len())..];
    // The setup comes first, since an initialiser may read what it sets.
    let is_taken = vm.step(MAINS_TURN, |_, _| Ok(()))? == Step::Taken;
    if is_taken && !new.is_empty() && vm.state.threads[MAIN].is_alive() {
        vm.state.globals.stage = Stage::Setup;
        vm.step(MAINS_TURN, |vm, registers| {
            new.iter().rev().try_for_each(|&class| {
                let mirror = vm.state.objects.eternal().mirror(program.class(class))?;
                vm.upcall(program.known.initialize, &[mirror.word()], true, registers)
            })
        })?;
    }
    vm.state.objects.heap.forget_history();
    vm.state.globals.initial_top = vm.state.objects.heap.top();
    Ok(())
}

/// Takes the first step, to find this round's twins and head starts.
fn study_first_step(vm: &mut Vm<'_>) {
    // If it faults, so will the search.
    if vm.step(MAINS_TURN, |_, _| Ok(())) != Ok(Step::Taken) || vm.state.threads[MAIN].atomic_depth > 0 {
        return;
    }
    if let Some(candidates) = Candidates::find(&vm.state, &vm.reducer.levels) {
        let ahead = look_past_joins(vm);
        if !ahead.tells_apart {
            vm.reducer.symmetry = candidates.into_symmetry(&vm.state, ahead.joined);
        }
    }
    vm.reducer.head_starts = (0..vm.state.threads.count()).map(|index| head_start(vm, index)).collect();
}

/// Main has just come to its first join of a twin.
#[cold]
pub fn check_joins(vm: &mut Vm<'_>) {
    if !matches!(vm.mode, Mode::Search) {
        return;
    }
    let of_step = (std::mem::take(&mut vm.reducer.step_uses), vm.reducer.has_acted);
    let ahead = look_past_joins(vm);
    (vm.reducer.step_uses, vm.reducer.has_acted) = of_step;
    if !vm.reducer.symmetry.is_kept_by(&ahead) {
        vm.reducer.levels.expose(Location::IDENTITY);
    }
}

fn look_past_joins(vm: &mut Vm<'_>) -> Lookahead {
    let main = &vm.state.threads[MAIN];
    // What it does after one option of a choice says nothing of the others.
    if !main.is_alive() || has_options(main) {
        return Lookahead::default();
    }
    let mark = vm.mark();
    vm.reducer.symmetry.begin_looking_ahead();
    step_freely(vm, MAIN);
    vm.rewind(&mark);
    vm.reducer.symmetry.end_looking_ahead()
}

fn has_options(thread: &Thread) -> bool {
    matches!(thread.need.until, Until::Choice(_) | Until::Notifying(_))
}

fn head_start(vm: &mut Vm<'_>, index: u32) -> Option<HeadStart> {
    let (mark, old_objects) = (vm.mark(), vm.state.objects.heap.old_hash);
    let unstarted = vm.state.frames.hash(vm.state.threads[index].top);
    let is_taken = index != MAIN && step_freely(vm, index) && vm.state.objects.heap.old_hash == old_objects;
    let start = HeadStart::of(&vm.state, index, unstarted).filter(|_| is_taken);
    vm.rewind(&mark);
    start
}

/// Runs a thread's free actions. True if what stopped it is that its next action is not free.
fn step_freely(vm: &mut Vm<'_>, thread: u32) -> bool {
    let step = vm.step(Choice { thread, option: 0 }, |vm, _| {
        vm.reducer.phase = Phase::Sealed;
        Ok(())
    });
    step == Ok(Step::Taken) && vm.reducer.phase == Phase::Refused
}
