//! The primitives under `java.util.concurrent`'s locks, conditions, semaphores, latches and futures.
//!
//! An unfair `ReentrantLock`, a latch, a future, and an unfair semaphore whose permits are taken one at a time
//! need no queue: any waiter may be the next to succeed, just as if it had arrived late. They run the JDK's
//! code once the program looks at their queue, at a thread's state, or at what becomes of a thread's permit.

use interleaf_classfile::Origin;

use super::Table;
use super::monitors::own_holds;
use crate::exec::Env;
use crate::ids::Ref;
use crate::jdk;
use crate::operation::{Detail, Flow, Lasting, OnLock, OnWaitSet, Operation};
use crate::program::VM;
use crate::state::{Goal, Patience, Timeout, Until};

/// Waits for the field `state` to meet a goal.
macro_rules! awaits {
    ($goal:expr, $lasts:expr) => {
        native!(|env, object: Ref, patience: Patience| {
            let field = env.library_field(object, "state");
            let cell = env.objects().field_cell(object, field);
            env.commit(Operation::AwaitValue { cell, goal: $goal, lasting: $lasts, patience })
        })
    };
}

pub const NATIVES: Table = &[(
    VM,
    &[
        ("jdkRelease", native!(|env| Ok(u32::from(env.program().release())))),
        (
            "hasQueue",
            native!(|env, object: Ref| env.commit_quickly(|| Operation::IsTracked(Detail::Queue(object)))),
        ),
        ("needQueue", native!(|env, object: Ref| env.commit(Operation::Track(Detail::Queue(object))))),
        ("lock", native!(acquire)),
        ("tryLock", native!(|env, lock: Ref| on_lock(env, lock, OnLock::Try))),
        ("unlock", native!(release)),
        (
            "share",
            native!(|env, lock: Ref, is_interruptible: bool| on_lock(
                env,
                lock,
                OnLock::Share { is_interruptible }
            )),
        ),
        ("unshare", native!(|env, lock: Ref| on_lock(env, lock, OnLock::Unshare))),
        ("ownHolds", native!(own_holds)),
        ("isLocked", native!(|env, lock: Ref| on_lock(env, lock, OnLock::IsHeld))),
        (
            "joinCondition",
            native!(|env, condition: Ref| on_condition(env, condition, OnWaitSet::JoinCondition)),
        ),
        (
            "signal",
            native!(|env, condition: Ref, all: bool| on_condition(env, condition, OnWaitSet::Signal { all })),
        ),
        ("choose", native!(|env, options: u32| env.choose(Until::Choice(options)))),
        ("wakesLate", native!(wakes_late)),
        ("awaitOpen", awaits!(Goal::Zero, Lasting::Yes)),
        ("awaitTrip", awaits!(Goal::Zero, Lasting::AfterRest)),
        ("hasLibraryActions", native!(|env| Ok(env.program().settings.has_library_actions()))),
        ("dropsResult", native!(|env| Ok(env.stack().drops_result(1)))),
        ("awaitPermit", awaits!(Goal::AtLeast(1), Lasting::No)),
        ("awaitOutcome", awaits!(Goal::AtLeast(2), Lasting::Yes)),
    ],
)];

pub const MODELS: Table = &[(jdk::LOCK_OWNER.0, &[("<init>", native!(adopt_site))])];

fn on_lock(env: &mut Env<'_, '_>, lock: Ref, kind: OnLock) -> Flow<u64> {
    env.commit(Operation::Lock(lock, kind))
}

fn on_condition(env: &mut Env<'_, '_>, condition: Ref, kind: OnWaitSet) -> Flow<u64> {
    env.commit(Operation::WaitSet(condition, kind))
}

fn acquire(env: &mut Env<'_, '_>, lock: Ref, holds: u32, patience: Patience) -> Flow<u64> {
    env.commit_quickly(|| Operation::Lock(lock, OnLock::Acquire { holds: holds as u16, patience }))
}

fn release(env: &mut Env<'_, '_>, lock: Ref, holds: u32) -> Flow<u64> {
    env.commit_quickly(|| Operation::Lock(lock, OnLock::Release { holds: holds as u16 }))
}

/// The library allocates all its synchronisers in a few places. Telling them apart by their makers keeps
/// what is learnt about one, such as that it is tried, from slowing the others.
fn adopt_site(env: &mut Env<'_, '_>, synchronizer: Ref) -> Flow<()> {
    let stack = env.stack();
    let is_in_package = |pc| stack.code.position(pc).class.name.starts_with("java/util/concurrent/");
    let outside = stack.pcs().position(|pc| !is_in_package(pc)).unwrap_or_default();
    let makers: Vec<_> = stack.pcs().take(outside + 1).collect();
    let is_users = makers.last().is_some_and(|&pc| stack.code.position(pc).is_users());
    let site = env.program().site_in_context(makers, is_users);
    env.make().move_to_site(synchronizer, site);
    Ok(())
}

/// Whether the program's timed wait, though signalled, finds that its time is up. The library's callers
/// look at their condition first, and so cannot tell.
fn wakes_late(env: &mut Env<'_, '_>, nanos: i64) -> Flow<bool> {
    let can_tell = env.stack().callers().nth(1).is_some_and(|caller| caller.class.origin == Origin::User);
    Ok(can_tell && env.timeout_of(nanos) == Timeout::Short && env.choose(Until::Choice(2))? == 1)
}
