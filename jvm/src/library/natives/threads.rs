//! Threads: starting, ending, joining, interrupting and parking.

use interleaf_classfile::arithmetic::Word;

use super::surroundings::fails_spuriously;
use super::{NOTHING, Native, Table};
use crate::exec::Env;
use crate::ids::Ref;
use crate::jdk;
use crate::operation::{Detail, Flow, OnLock, OnRun, OnSelf, OnThread, Operation, Sign};
use crate::program::{Change, VM};
use crate::reduce::Assumption;
use crate::state::Patience;

pub const NATIVES: Table = &[
    (
        VM,
        &[
            ("self", native!(|env| Ok(env.own().object))),
            ("model", native!(model)),
            ("isVirtual", native!(|env, thread: Ref| Ok(is_virtual(env, thread)))),
            ("task", native!(task)),
            ("start", native!(start)),
            ("endThread", native!(end_thread)),
            (
                "join",
                native!(|env, thread: Ref, patience: Patience| on(env, thread, OnThread::Join(patience))),
            ),
            ("awaitOthers", native!(|env| own(env, OnSelf::AwaitOthers))),
            ("liveness", native!(|env, thread: Ref| on(env, thread, OnThread::Liveness))),
            ("state", native!(|env, thread: Ref| on(env, thread, OnThread::Status))),
            ("askIfAlive", native!(|env, thread: Ref| ask_about_end(env, thread, Sign::Alive))),
            ("askIfLeft", native!(|env, thread: Ref| ask_about_end(env, thread, Sign::Left))),
            ("endsInSteps", native!(|env| Ok(is_seen(env, Sign::Alive)? && is_seen(env, Sign::Left)?))),
            ("mayOutlive", native!(may_outlive)),
            ("isOutlived", native!(|env| Ok(!env.own().is_daemon && is_seen(env, Sign::Outlived)?))),
            ("liveThreads", native!(|env| env.commit(Operation::Run(OnRun::ListThreads)))),
            ("sleep", native!(|env, patience: Patience| own(env, OnSelf::Sleep(patience)))),
            ("interrupt", native!(|env, thread: Ref| on(env, thread, OnThread::Interrupt))),
            ("isInterrupted", native!(is_interrupted)),
            ("takeInterrupt", native!(|env| env.commit_quickly(|| Operation::Own(OnSelf::TakeInterrupt)))),
            ("park", native!(park)),
            ("parksItself", native!(|env| env.commit(Operation::IsTracked(Detail::Parking(env.current()))))),
            ("unpark", native!(|env, thread: Ref| on(env, thread, OnThread::Unpark))),
            ("beginAtomic", native!(|env| own(env, OnSelf::BeginAtomic))),
            ("endAtomic", native!(|env| own(env, OnSelf::EndAtomic))),
        ],
    ),
    (
        "java/lang/Thread",
        &[
            ("currentThread", CURRENT_THREAD),
            ("currentCarrierThread", CURRENT_THREAD),
            ("holdsLock", native!(|env, lock: Ref| Ok(env.own_holds(lock.non_null()?)? > 0))),
            ("yield", native!(give_way)),
            ("setPriority0", NOTHING),
            ("setNativeName", NOTHING),
            ("ensureMaterializedForStackWalk", NOTHING),
            ("findScopedValueBindings", NOTHING),
        ],
    ),
    // The library then binds each virtual thread to a thread of its own.
    ("jdk/internal/vm/ContinuationSupport", &[("isSupported0", NOTHING)]),
];

const CURRENT_THREAD: Native =
    native!(|env| env.stand_in().map_or_else(|| own(env, OnSelf::Identify), |thread| Ok(thread.word())));

fn on(env: &mut Env<'_, '_>, thread: Ref, kind: OnThread) -> Flow<u64> {
    env.commit(Operation::Thread(thread.non_null()?, kind))
}

pub(super) fn own(env: &mut Env<'_, '_>, kind: OnSelf) -> Flow<u64> {
    env.commit(Operation::Own(kind))
}

fn is_seen(env: &mut Env<'_, '_>, sign: Sign) -> Flow<bool> {
    env.commit(Operation::IsTracked(Detail::End(sign))).map(bool::from_word)
}

fn ask_about_end(env: &mut Env<'_, '_>, thread: Ref, sign: Sign) -> Flow<u64> {
    let is_other = env.objects().thread_index(thread).is_some_and(|index| index != env.current());
    if is_other { env.commit(Operation::Track(Detail::End(sign))) } else { Ok(0) }
}

fn may_outlive(env: &mut Env<'_, '_>) -> Flow<u64> {
    if env.own().is_daemon { env.commit(Operation::Track(Detail::End(Sign::Outlived))) } else { Ok(0) }
}

fn is_virtual(env: &Env<'_, '_>, thread: Ref) -> bool {
    env.objects().class_of(thread).name == jdk::VIRTUAL_THREAD
}

fn start(env: &mut Env<'_, '_>, thread: Ref, is_daemon: bool) -> Flow<u64> {
    if is_virtual(env, thread) {
        env.rely_on(Assumption::EnoughCarriers);
    }
    on(env, thread, OnThread::Start { is_daemon })
}

/// Only a virtual thread has something to give up: its carrier, where those are counted.
fn give_way(env: &mut Env<'_, '_>) -> Flow<u64> {
    if matches!(env.change_ahead(), Change::Processors(_)) && is_virtual(env, env.own().object) {
        own(env, OnSelf::Sleep(Patience { is_interruptible: false, nanos: Some(0) }))
    } else {
        Ok(0)
    }
}

/// Whether the call comes from outside `java.util.concurrent`, by way of classes that only pass it on.
fn is_programs_call(env: &Env<'_, '_>, passers: &[&str]) -> bool {
    let mut classes = env.stack().pcs().map(|pc| env.stack().code.position(pc).class.name.as_str());
    !classes.find(|class| !passers.contains(class)).is_some_and(|caller| caller.starts_with(jdk::CONCURRENT))
}

/// A thread that waits for a lock clears its flag for as long as it is parked.
fn is_interrupted(env: &mut Env<'_, '_>, thread: Ref) -> Flow<u64> {
    let other = env
        .objects()
        .thread_index(thread)
        .filter(|&index| index != env.current() && env.threads()[index].is_alive());
    if let Some(other) =
        other.filter(|_| is_programs_call(env, &[VM, "java/lang/Thread", jdk::VIRTUAL_THREAD]))
    {
        env.commit(Operation::Track(Detail::Parking(other)))?;
    }
    on(env, thread, OnThread::IsInterrupted)
}

fn park(env: &mut Env<'_, '_>, patience: Patience) -> Flow<u64> {
    if is_programs_call(env, &jdk::PARKERS) {
        env.commit(Operation::Track(Detail::Parking(env.current())))?;
        // To return at once is the same as to return later, since the thread may have come later.
        if !env.is_resumed_in_wait() && fails_spuriously(env)? {
            return Ok(0);
        }
    }
    let blocker = env.objects().field_object(env.own().object, "parkBlocker").unwrap_or_default();
    own(env, OnSelf::Park { blocker, patience })
}

/// A plain `Thread` stays itself, and takes its model's task.
fn model(env: &mut Env<'_, '_>) -> Flow<Ref> {
    let own = env.own().object;
    Ok(if env.objects().class_of(own).name == "java/lang/Thread" { own } else { env.own_model() })
}

fn task(env: &mut Env<'_, '_>, thread: Ref) -> Flow<Ref> {
    let task_of = |thread| env.objects().task_of(thread).map_or(Ref::NULL, |(_, task)| task);
    let (task, models_task) = (task_of(thread), task_of(env.own_model()));
    // Below `Thread.run` is only the bottom of the stack, unless the program called it itself.
    if env.stack().pcs().nth(2).is_none() {
        Ok(env.own_task(models_task))
    } else {
        on(env, thread, OnThread::UseTask).and(Ok(task))
    }
}

fn end_thread(env: &mut Env<'_, '_>) -> Flow<u64> {
    let needs_monitor = !is_virtual(env, env.own().object)
        && bool::from_word(env.commit(Operation::Lock(env.own().object, OnLock::IsUsedByProgram))?);
    own(env, OnSelf::End { needs_monitor })
}
