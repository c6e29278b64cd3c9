//! The primitives under `java.util.concurrent`'s locks, conditions, semaphores and latches.
//!
//! `AbstractQueuedSynchronizer`'s queue is kept in the threads' records. An unfair `ReentrantLock`, a latch,
//! and an unfair semaphore whose permits are taken one at a time need no queue at all: any waiter may be
//! the next to succeed, just as if it had arrived late. They get one only once the program looks at it.

use super::monitors::permit_notice;
use super::{Args, Table, VM, VOID, give};
use crate::machine::{Action, Flow, Header, Level, Machine, Ref, Stop, Timeout, Until, Usage, What};
use crate::program::{Location, Origin};

const AQS: &str = "java/util/concurrent/locks/AbstractQueuedSynchronizer";

const TASK: &str = "java/util/concurrent/ForkJoinTask";

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("jdkRelease", |vm, _| give(u32::from(vm.program.release()))),
            ("isLibrary", |vm, args| give(vm.class_of(args.get(0)).origin != crate::Origin::User)),
            ("hasQueue", has_queue),
            ("lock", |vm, args| {
                give(vm.acquire(vm.monitor(args.get(0)), args.get::<u32>(1) as u16, args.patience(2))? as i32)
            }),
            ("tryLock", |vm, args| give(vm.try_acquire(vm.monitor(args.get(0)), args.get::<u32>(1) as u16)?)),
            ("unlock", |vm, args| {
                vm.release(vm.monitor(args.get(0)), args.get::<u32>(1) as u16)?;
                give(vm.holds(args.get(0)) == 0)
            }),
            ("ownHolds", |vm, args| give(u32::from(vm.holds(args.get(0))))),
            ("isLocked", |vm, args| give(probe_owner(vm, args.get(0))?.is_some())),
            ("owner", owner),
            ("execute", |vm, args| {
                Err(Stop::tail_call(vm.program.named_method(TASK, "doExec")?.id, &args.0[..1]))
            }),
            ("choose", |vm, args| give(vm.choose(Until::Choice(args.get(0)))?)),
            ("enqueue", enqueue),
            ("awaitTurn", await_turn),
            ("dequeue", dequeue),
            ("signalFirst", signal_first),
            ("isInQueue", |vm, _| give(!vm.threads[vm.current].queue.is_null())),
            ("queuedThreads", queued_threads),
            ("joinCondition", join_condition),
            ("signal", signal),
            ("isNotified", |vm, _| {
                vm.permit(Action::Visible).and(give(!vm.threads[vm.current].awaits_notice))
            }),
            ("wakesLate", wakes_late),
        ],
    ),
    ("java/util/concurrent/locks/AbstractOwnableSynchronizer", &[("<init>", adopt_site)]),
    (AQS, &[("hasContended", has_contended)]),
    ("java/util/concurrent/locks/AbstractQueuedLongSynchronizer", &[("hasContended", has_contended)]),
];

fn has_contended(_: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    Err(Stop::unsupported("a synchroniser's `hasContended` is not supported"))
}

/// The library allocates all its synchronisers in a few places. Telling them apart by their makers keeps
/// what is learnt about one, such as that it is tried, from slowing the others.
fn adopt_site(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let is_in_package = |pc| vm.position(pc).class.name.starts_with("java/util/concurrent/");
    let outside = vm.running_pcs().position(|pc| !is_in_package(pc)).unwrap_or_default();
    let makers: Vec<_> = vm.running_pcs().take(outside + 1).collect();
    let is_users = makers.last().is_some_and(|&pc| vm.position(pc).is_users());
    let (synchronizer, site) = (args.get(0), vm.program.site_in_context(makers, is_users));
    vm.heap.set(synchronizer, 0, Header::new(vm.class_of(synchronizer).id, site).0, false);
    VOID
}

fn queue_location(vm: &Machine<'_>, synchronizer: Ref) -> Location {
    vm.heap.header(synchronizer).site().queue()
}

/// Whether a synchroniser keeps a queue. If the second argument says so, it must.
fn has_queue(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let location = queue_location(vm, args.get(0));
    if args.get(1) {
        vm.require_exposed(location)?;
    }
    give(vm.sharing.is_exposed(location))
}

fn probe_owner(vm: &mut Machine<'_>, lock: Ref) -> Flow<Option<u32>> {
    let action = vm.lock_action(vm.monitor(lock), true, Action::Visible);
    vm.permit(action)?;
    vm.record(|_| What::Inquire(lock));
    Ok(vm.lock_owner(lock))
}

fn owner(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    vm.single_out_all();
    give(probe_owner(vm, args.get(0))?.map(|owner| vm.threads[owner].object).unwrap_or_default())
}

fn enqueue(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    vm.permit_atomic(queue_location(vm, args.get(0)), true)?;
    vm.enqueue(vm.current, args.get(0));
    let thread = vm.threads.edit(vm.current);
    (thread.wants_shared, thread.is_signalled) = (args.get(1), thread.rank == 0);
    vm.record(|_| What::Enqueue(args.get(0)));
    VOID
}

fn await_turn(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let location = queue_location(vm, vm.threads[vm.current].queue);
    let action =
        if vm.classify(location, true, Usage::Probe) == Level::Free { Action::Free } else { Action::Visible };
    let wake = vm.wait_for(Until::Signalled, args.patience(0), action)?;
    vm.threads.edit(vm.current).is_signalled = false;
    give(wake as i32)
}

/// Leaves the queue. The next in line is signalled if this one has failed, or if both share.
fn dequeue(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let leaving = vm.threads[vm.current];
    vm.permit_atomic(queue_location(vm, leaving.queue), true)?;
    vm.dequeue(vm.current);
    if let Some(next) = vm.first_queued(leaving.queue).filter(|_| leaving.rank == 0) {
        let passes_on = !args.get::<bool>(0) || leaving.wants_shared && vm.threads[next].wants_shared;
        vm.threads.edit(next).is_signalled |= passes_on || leaving.is_signalled;
    }
    VOID
}

fn signal_first(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let first = vm.first_queued(args.get(0));
    vm.permit_atomic(queue_location(vm, args.get(0)), first.is_some())?;
    if let Some(first) = first {
        vm.threads.edit(first).is_signalled = true;
    }
    VOID
}

/// The threads in a queue, first to last, with null in place of those whose mode is not asked for.
fn queued_threads(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    vm.require_exposed(queue_location(vm, args.get(0)))?;
    vm.permit(Action::Visible)?;
    vm.single_out_all();
    vm.record(|_| What::Inquire(args.get(0)));
    let mut queued: Vec<_> = vm.queued(args.get(0)).map(|index| vm.threads[index]).collect();
    queued.sort_by_key(|thread| thread.rank);
    let is_wanted = |wants_shared| args.get(if wants_shared { 2 } else { 1 });
    let threads: Vec<_> = queued
        .iter()
        .map(|thread| if is_wanted(thread.wants_shared) { thread.object } else { Ref::NULL })
        .collect();
    give(vm.new_ref_array("java/lang/Thread", &threads)?)
}

/// Joins a condition's queue. The second argument says that a primitive lock guards it.
fn join_condition(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    vm.permit(if args.get(1) { Action::Free } else { Action::Visible })?;
    vm.enqueue(vm.current, args.get(0));
    vm.threads.edit(vm.current).awaits_notice = true;
    vm.record(|_| What::Wait(args.get(0)));
    VOID
}

/// Moves the longest waiter, or all, from a condition to the queue of a synchroniser, if one is given.
fn signal(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let (condition, synchronizer): (Ref, Ref) = (args.get(0), args.get(1));
    if synchronizer.is_null() {
        permit_notice(vm, condition)?;
    } else {
        vm.classify(queue_location(vm, synchronizer), true, Usage::Probe);
        vm.permit(Action::Visible)?;
    }
    let most = if args.get(2) { u16::MAX } else { 1 };
    vm.record(|vm| {
        What::Notify(condition, vm.queued(condition).filter(|&index| vm.threads[index].rank < most).collect())
    });
    for _ in 0..most {
        let Some(waiter) = vm.first_queued(condition) else { break };
        vm.dequeue(waiter);
        if !synchronizer.is_null() {
            vm.enqueue(waiter, synchronizer);
        }
    }
    VOID
}

/// Whether the program's timed wait, though signalled, finds that its time is up. The library's callers
/// look at their condition first, and so cannot tell.
fn wakes_late(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let can_tell = vm.running_stack().nth(1).is_some_and(|caller| caller.class.origin == Origin::User);
    give(can_tell && vm.timeout(Some(args.get(0))) == Timeout::Short && vm.choose(Until::Choice(2))? == 1)
}
