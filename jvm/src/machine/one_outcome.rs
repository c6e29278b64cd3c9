//! Runs the execution from which [`Strands`] may prove that the program has one outcome.

use interleaf_scheduler::{Choice, Step};

use super::Machine;
use crate::exec::Vm;
use crate::jdk::{FORK_JOIN_POOL, POOL};
use crate::library;
use crate::location::Location;
use crate::state::MAIN;

/// An execution is begun again whenever it needs a detail that was left out, up to this often.
const MOST_ATTEMPTS: usize = 16;

/// It is given up after this many jumps and calls, beyond those of the setup.
const MOST_INSTRUCTIONS: u64 = 1 << 24;
const MOST_STEPS: usize = 1 << 17;

/// For a machine in its initial state.
pub fn is_proved(machine: &Machine<'_>) -> bool {
    let (Vm { state, linker, reducer, .. }, settings) = (&machine.vm, &machine.program.settings);
    let mut frames = state.frames.pcs(state.threads[MAIN].top);
    let starts_a_worker =
        frames.any(|pc| [POOL, FORK_JOIN_POOL].contains(&&*linker.map.position(pc).class.name));
    let is_watched = settings.watch_from_start || settings.output_is_state;
    if !starts_a_worker || is_watched || !settings.has_library_actions() {
        return false;
    }
    let mut levels = reducer.levels.detached(reducer.levels.reduction());
    let mut attempt = || {
        let late_literals = machine.program.late_literals();
        levels.begin_round(machine.program);
        let Ok(mut vm) = machine.vm.anew(library::link_native) else { return Some(false) };
        vm.follow_strands(levels.clone());
        let is_proof = run(&mut vm, machine.vm.instructions())? && !vm.is_ordered();
        // A latch with counts to spare opens without some of them.
        let is_proof = is_proof && !vm.reducer.levels.is_exposed(Location::SPARE_COUNTS);
        (late_literals == machine.program.late_literals()).then_some(is_proof)
    };
    (0..MOST_ATTEMPTS).find_map(|_| attempt()).unwrap_or(false)
}

/// The workers go first, so that main leaves no task behind as it ends.
pub fn pick(choices: &[Choice]) -> Option<Choice> {
    choices.last().copied()
}

/// `None` if the path is abandoned.
fn run(vm: &mut Vm<'_>, setup_instructions: u64) -> Option<bool> {
    let (mut choices, last) = (Vec::new(), vm.instructions() + setup_instructions + MOST_INSTRUCTIONS);
    for _ in 0..MOST_STEPS {
        choices.clear();
        vm.state.waits().list_choices(&mut choices);
        let strands = vm.strands.as_ref()?;
        let Some(choice) = pick(&choices) else {
            return Some(!vm.state.threads.is_running() && strands.is_proof());
        };
        if vm.instructions() > last {
            break;
        }
        let step = vm.step(choice, |_, _| Ok(()));
        if step.is_err() || vm.failure.is_some() || vm.strands.as_ref()?.is_refuted() {
            break;
        } else if step == Ok(Step::Abandoned) {
            return None;
        }
    }
    Some(false)
}
