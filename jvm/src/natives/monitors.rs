//! `wait` and `notify`.

use super::{Args, Table, VM, VOID, give};
use crate::machine::{Action, Flow, Level, Machine, Patience, Ref, Until, Usage, Wake, What};
use crate::program::Location;

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("isLockedByProgram", |vm, args| give(is_locked_by_program(vm, args.get(0)))),
            ("holds", |vm, args| give(u32::from(vm.require_held(args.get(0))?))),
            ("beginWait", begin_wait),
            ("awaitNotice", await_notice),
            ("reenter", |vm, args| {
                give(vm.acquire(vm.monitor(args.get(0)), args.get::<u32>(1) as u16, Patience::default())?
                    as i32)
            }),
        ],
    ),
    ("java/lang/Object", &[("notify", notify), ("notifyAll", notify_all)]),
];

/// The library locks threads and print streams as it works on them. That can be left out for as long as
/// the program itself does not, which the monitor's location tracks: asking is a read, locking a write.
pub fn is_locked_by_program(vm: &mut Machine<'_>, object: Ref) -> bool {
    // A thread can be seen to block on the library's locks too.
    if vm.sharing.is_exposed(Location::THREAD_STATES) {
        vm.classify(vm.monitor(object).location, true, Usage::Locking);
        return true;
    }
    let is_in_use = vm.lock_owner(object).is_some() || vm.waiters(object).next().is_some();
    let is_watched = vm.watches(vm.heap.header(object));
    is_watched && vm.classify(vm.monitor(object).location, is_in_use, Usage::Locking) != Level::Free
        || is_in_use
}

fn begin_wait(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let monitor = args.get(0);
    vm.release(vm.monitor(monitor), u16::MAX)?;
    let thread = vm.threads.edit(vm.current);
    (thread.queue, thread.awaits_notice) = (monitor, true);
    vm.record(|_| What::Wait(monitor));
    VOID
}

/// Waits to be taken out of a wait set or condition, and leaves it if that does not happen.
fn await_notice(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let wake = vm.wait_for(Until::Notified(args.get(0)), args.patience(1), Action::Free)?;
    if wake != Wake::Done || vm.threads[vm.current].awaits_notice {
        vm.dequeue(vm.current);
    }
    give(wake as i32)
}

/// The lock guards a wait set, but a waiter can leave without it. So this must precede any visible action.
pub fn permit_notice(vm: &mut Machine<'_>, queue: Ref) -> Flow<()> {
    if vm.waiters(queue).next().is_none() {
        return Ok(());
    }
    vm.permit(if vm.sharing.is_exposed(Location::THREAD_STATES) { Action::Visible } else { Action::Plain })
}

pub fn wake_all(vm: &mut Machine<'_>, queue: Ref) {
    loop {
        let Some(waiter) = vm.waiters(queue).next() else { return };
        vm.dequeue(waiter);
    }
}

fn notify(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let monitor = args.get(0);
    vm.require_held(monitor)?;
    let option = if vm.waiters(monitor).count() > 1 { vm.choose(Until::Notifying(monitor))? } else { 0 };
    permit_notice(vm, monitor)?;
    let woken = vm.waiters(monitor).nth(option as usize);
    vm.record(|_| What::Notify(monitor, woken.into_iter().collect()));
    if let Some(waiter) = woken {
        vm.dequeue(waiter);
    }
    VOID
}

fn notify_all(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let monitor = args.get(0);
    vm.require_held(monitor)?;
    permit_notice(vm, monitor)?;
    vm.record(|vm| What::Notify(monitor, vm.waiters(monitor).collect()));
    wake_all(vm, monitor);
    VOID
}
