//! Threads: starting, ending, joining, interrupting and parking.

use interleaf_scheduler::Fault;

use super::monitors::{is_locked_by_program, wake_all};
use super::{Args, NOTHING, Table, VM, VOID, give};
use crate::machine::{
    Action, Assumption, Flow, Level, MAX_THREADS, Machine, Patience, Ref, Stop, Timeout, Until, Usage, Wake,
    What,
};
use crate::program::Location;

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("self", |vm, _| give(vm.threads[vm.current].object)),
            ("task", task),
            ("start", start),
            ("endThread", end_thread),
            ("join", join),
            ("awaitOthers", |vm, _| {
                give(vm.wait_for(Until::Last, Patience::default(), Action::Visible)? as i32)
            }),
            ("liveness", liveness),
            ("state", state),
            ("liveThreads", live_threads),
            ("sleep", |vm, args| give(vm.wait_for(Until::Slept, args.patience(0), Action::Free)? as i32)),
            ("interrupt", interrupt),
            ("isInterrupted", is_interrupted),
            ("park", park),
            ("unpark", unpark),
            ("blocker", blocker),
            ("beginAtomic", begin_atomic),
            ("endAtomic", end_atomic),
        ],
    ),
    (
        "java/lang/Thread",
        &[
            ("currentThread", current_thread),
            ("currentCarrierThread", current_thread),
            ("holdsLock", |vm, args| give(vm.holds(args.object(0)?) > 0)),
            ("yield", NOTHING),
            ("setPriority0", NOTHING),
            ("setNativeName", NOTHING),
            ("ensureMaterializedForStackWalk", NOTHING),
            ("findScopedValueBindings", NOTHING),
        ],
    ),
    ("java/lang/Runtime", &[("availableProcessors", available_processors)]),
    // The library then binds each virtual thread to a thread of its own.
    ("jdk/internal/vm/ContinuationSupport", &[("isSupported0", NOTHING)]),
];

/// The ordinals of `Thread.State`.
#[derive(Clone, Copy)]
enum State {
    New,
    Runnable,
    Blocked,
    Waiting,
    TimedWaiting,
    Terminated,
}

fn current_thread(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    vm.single_out(vm.current);
    give(vm.threads[vm.current].object)
}

/// The library is told 1, which stops it spinning. The program is told 2, so that its pools are concurrent.
fn available_processors(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    let caller = vm.running_stack().nth(1);
    let sizes_a_pool = |class: &str| class.ends_with("/Executors") || class.ends_with("/ForkJoinPool");
    if !caller.is_some_and(|caller| caller.is_users() || sizes_a_pool(&caller.class.name)) {
        return give(1);
    }
    match vm.program.settings.max_processors {
        Some(most) if vm.threads[vm.current].quiet_depth == 0 => {
            give(vm.choose_value(most, |option| option as i32 + 1)?)
        }
        _ => {
            vm.sharing.rely_on(Assumption::FixedProcessorCount);
            give(2)
        }
    }
}

fn task(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    // Below `Thread.run` is only the bottom of the stack, unless the program called it itself.
    let is_starting = vm.running_pcs().count() == 2;
    give(vm.task(args.get(0), is_starting))
}

/// The index of a thread that the program acts on or looks at, once it has been started.
fn target_index(vm: &Machine<'_>, thread: Ref) -> Option<u32> {
    vm.thread_index(thread).inspect(|&index| vm.single_out(index))
}

fn is_contended(vm: &mut Machine<'_>, location: Location, is_write: bool) -> bool {
    vm.classify(location, is_write, Usage::Probe) != Level::Free
}

fn visible_if(is_visible: bool, otherwise: Action) -> Action {
    if is_visible { Action::Visible } else { otherwise }
}

fn start(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let thread = args.object(0)?;
    vm.leave_prologue()?;
    let is_seen = is_contended(vm, Location::STARTS, true)
        | is_contended(vm, Location::interrupt(None), false)
        | vm.sharing.is_exposed(Location::LIVENESS);
    vm.permit(visible_if(is_seen, Action::Release))?;
    if vm.thread_index(thread).is_some() {
        return Err(Stop::Raise(Box::new(("java/lang/IllegalThreadStateException", None))));
    }
    if vm.threads.count() >= MAX_THREADS {
        return Err(Fault::Limit(format!("the program starts more than {MAX_THREADS} threads")).into());
    }
    let index = vm.spawn(vm.program.known.run_thread, thread, args.get(1))?;
    vm.heap.set(thread, vm.program.known.thread_number, u64::from(index) + 1, false);
    vm.share(thread);
    vm.note_start();
    vm.record(|_| What::Start(index));
    // Before the first start there was nobody to see it, and it went by as a free action.
    vm.permit(Action::Release).and(VOID)
}

fn end_thread(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    vm.leave_prologue()?;
    let thread = vm.threads[vm.current];
    let may_end_daemons = !thread.is_daemon && vm.threads.alive().any(|(_, other)| other.is_daemon);
    if is_locked_by_program(vm, thread.object) {
        vm.single_out(vm.current);
        vm.wait_for(Until::Unlocked(thread.object), Patience::default(), Action::Visible)?;
    } else {
        vm.permit(visible_if(may_end_daemons || vm.sharing.is_exposed(Location::LIVENESS), Action::Release))?;
    }
    wake_all(vm, thread.object);
    vm.record(|_| What::End);
    Err(Stop::End)
}

fn join(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let patience = args.patience(1);
    let action = visible_if(is_contended(vm, Location::STARTS, false), Action::Free);
    let Some(index) = vm.thread_index(args.get(0)) else { return vm.permit(action).and(VOID) };
    match patience.nanos.map_or_else(|| vm.passes_join(index), |_| None) {
        Some(true) if action == Action::Free => return VOID,
        Some(_) => return Err(Stop::Rest),
        None if patience.nanos.is_some() => vm.single_out(index),
        None => {}
    }
    // A join that can give up tells whether the thread had ended.
    let can_be_interrupted = is_contended(vm, Location::interrupt(Some(vm.current)), false)
        || vm.is_interrupted(vm.threads[vm.current].object);
    // So does one that is stuck in an atomic section.
    let is_probe = can_be_interrupted
        || vm.threads[vm.current].is_exclusive
        || vm.timeout(patience.nanos) == Timeout::Short;
    if is_probe {
        vm.expose(Location::LIVENESS);
    }
    let wake = vm.wait_for(Until::Ended(index), patience, visible_if(is_probe, action))?;
    if wake == Wake::Done {
        vm.record(|_| What::Join(index));
    }
    give(wake as i32)
}

/// Looks at a thread, as far as `detail` goes. `None` if it has not been started.
fn observe(vm: &mut Machine<'_>, thread: Ref, detail: Location) -> Flow<Option<u32>> {
    let index = target_index(vm, thread);
    match index {
        None if !vm.heap.header(thread).is_shared() => {}
        None => vm.permit_atomic(Location::STARTS, false)?,
        Some(index) if index == vm.current => {}
        Some(_) => {
            vm.expose(Location::LIVENESS);
            vm.require_exposed(detail)?;
            vm.permit(Action::Visible)?;
        }
    }
    vm.record(|_| What::Inquire(thread));
    Ok(index)
}

/// The ordinal of `NEW`, `RUNNABLE` or `TERMINATED`.
fn liveness(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    give(match observe(vm, args.get(0), Location::LIVENESS)? {
        None => State::New,
        Some(index) if vm.threads[index].is_alive() => State::Runnable,
        Some(_) => State::Terminated,
    } as i32)
}

fn state(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let Some(index) = observe(vm, args.get(0), Location::THREAD_STATES)? else {
        return give(State::New as i32);
    };
    let thread = &vm.threads[index];
    let is_monitor =
        |lock: Ref| !lock.is_null() && !vm.class_of(lock).name.starts_with("java/util/concurrent/locks/");
    give(match thread.need.until {
        _ if !thread.is_alive() => State::Terminated,
        _ if !thread.is_suspended => State::Runnable,
        Until::Initialized(_) => State::Runnable,
        Until::Unlocked(lock) if is_monitor(lock) => State::Blocked,
        Until::Notified(lock) if is_monitor(lock) && !thread.awaits_notice => State::Blocked,
        _ if thread.need.timeout == Timeout::Never => State::Waiting,
        _ => State::TimedWaiting,
    } as i32)
}

fn live_threads(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    vm.require_exposed(Location::LIVENESS)?;
    vm.permit(Action::Visible)?;
    let threads: Vec<_> = vm.threads.alive().map(|(_, thread)| thread.object).collect();
    give(vm.new_ref_array("java/lang/Thread", &threads)?)
}

fn set_interrupted(vm: &mut Machine<'_>, thread: Ref, value: bool) -> Flow<()> {
    vm.permit_atomic(Location::interrupt(target_index(vm, thread)), true)?;
    vm.heap.set(thread, vm.program.known.thread_interrupted, value.into(), false);
    Ok(())
}

fn interrupt(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    // Before Java 14, only a started thread has a flag.
    let has_flag = vm.program.release() >= 14 || vm.thread_index(args.get(0)).is_some();
    set_interrupted(vm, args.get(0), has_flag)?;
    vm.record(|_| What::Interrupt(args.get(0)));
    VOID
}

/// Null is the running thread. Clears the flag too, if the second argument says so.
fn is_interrupted(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let thread = match args.object(0) {
        Ok(thread) => {
            target_index(vm, thread);
            thread
        }
        Err(_) => vm.threads[vm.current].object,
    };
    let is_set = vm.is_interrupted(thread);
    if is_set && args.get(1) {
        set_interrupted(vm, thread, false)?;
    } else {
        vm.permit_atomic(Location::interrupt(vm.thread_index(thread)), false)?;
    }
    vm.record(|_| What::Inquire(thread));
    give(is_set)
}

fn park(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    vm.wait_for(Until::Unparked(args.get(0)), args.patience(1), Action::Visible)?;
    vm.threads.edit(vm.current).has_permit = false;
    vm.record(|_| What::Park(args.get(0)));
    VOID
}

fn unpark(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    // Unparking a thread that has not started is lost, so it matters whether it has.
    is_contended(vm, Location::STARTS, false);
    vm.permit(Action::Visible)?;
    if let Some(index) = target_index(vm, args.get(0)).filter(|&index| vm.threads[index].is_alive()) {
        vm.threads.edit(index).has_permit = true;
        vm.record(|_| What::Unpark(index));
    }
    VOID
}

fn blocker(vm: &mut Machine<'_>, args: Args<'_>) -> Flow<u64> {
    let index = observe(vm, args.object(0)?, Location::THREAD_STATES)?
        .filter(|&index| vm.threads[index].is_suspended);
    let thread = index.and_then(|index| vm.thread(index));
    let blocker = thread.and_then(|thread| thread.waits_on.or(thread.blocked_on)).unwrap_or_default();
    vm.share(blocker);
    give(blocker)
}

/// From its first action that is not free, a section is one visible action.
pub(super) fn begin_atomic(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    let too_deep = || Fault::Limit(format!("atomic sections nest more than {} deep", u8::MAX));
    let depth = &mut vm.threads.edit(vm.current).atomic_depth;
    *depth = depth.checked_add(1).ok_or_else(too_deep)?;
    VOID
}

pub(super) fn end_atomic(vm: &mut Machine<'_>, _: Args<'_>) -> Flow<u64> {
    // This lets other threads run again, even in a step that began inside the section.
    if vm.threads[vm.current].is_exclusive {
        vm.permit(Action::Release)?;
    }
    let thread = vm.threads.edit(vm.current);
    thread.atomic_depth = thread.atomic_depth.saturating_sub(1);
    thread.is_exclusive &= thread.atomic_depth > 0;
    VOID
}
