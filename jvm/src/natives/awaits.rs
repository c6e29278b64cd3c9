//! Waiting for a field of a latch, semaphore, future or phaser to reach a value. The library would put the
//! thread on a lock-free list of waiters, which takes many steps and decides nothing.

use super::{Args, Native, Table, VM, give};
use crate::machine::{Action, Flow, Goal, Level, Machine, Until, Usage, Wake, What};

macro_rules! waits {
    ($($name:literal: $field:literal is $goal:expr, $lasts:literal;)*) => {
        &[$(($name, (|vm, args| await_field(vm, args, $field, $goal, $lasts)) as Native),)*
        ("awaitAdvance", |vm, args| await_field(vm, args, "state", Goal::HighHalfIsNot(args.get(4)), false))]
    };
}

pub const NATIVES: Table = &[(
    VM,
    waits![
        "awaitOpen": "state" is Goal::Zero, true;
        "awaitPermit": "state" is Goal::AtLeast(1), false;
        "awaitCompleted": "status" is Goal::Negative, false;
        "awaitOutcome": "state" is Goal::AtLeast(2), true;
        "awaitResult": "result" is Goal::AtLeast(1), true;
    ],
)];

/// If the goal `lasts` once it is reached, seeing that commutes with everything.
fn await_field(
    vm: &mut Machine<'_>,
    args: Args<'_>,
    name: &'static str,
    goal: Goal,
    lasts: bool,
) -> Flow<u64> {
    let object = args.get(0);
    let field = vm.library_field(object, name);
    let is_contended =
        vm.watches(vm.heap.header(object)) && vm.classify(field.location, false, Usage::Probe) != Level::Free;
    let action = if is_contended && !lasts { Action::Visible } else { Action::Free };
    let wake = vm.wait_for(Until::Reached { object, slot: field.slot, goal }, args.patience(1), action)?;
    if wake == Wake::Done && goal == Goal::Zero {
        let cell = vm.field_cell(object, field);
        vm.record(|vm| What::Read(cell, vm.value_at(cell)));
    }
    give(wake as i32)
}
