//! `wait` and `notify`.

use super::Table;
use crate::exec::Env;
use crate::ids::Ref;
use crate::operation::{Flow, OnLock, OnSelf, OnWaitSet, Operation, Stop};
use crate::program::VM;
use crate::state::{Patience, Until};

pub const NATIVES: Table = &[
    (
        VM,
        &[
            (
                "isLockedByProgram",
                native!(|env, lock: Ref| env.commit(Operation::Lock(lock, OnLock::IsUsedByProgram))),
            ),
            ("holds", native!(require_held)),
            (
                "beginWait",
                native!(
                    |env, monitor: Ref| env.commit_quickly(|| Operation::WaitSet(monitor, OnWaitSet::Enter))
                ),
            ),
            (
                "awaitNotice",
                native!(|env, lock: Ref, patience: Patience| env
                    .commit_quickly(|| Operation::Own(OnSelf::AwaitNotice { lock, patience }))),
            ),
        ],
    ),
    ("java/lang/Object", &[("notify", native!(notify)), ("notifyAll", native!(notify_all))]),
];

pub(super) fn own_holds(env: &mut Env<'_, '_>, lock: Ref) -> Flow<u32> {
    env.own_holds(lock).map(u32::from)
}

fn require_held(env: &mut Env<'_, '_>, lock: Ref) -> Flow<u32> {
    Some(own_holds(env, lock)?).filter(|&holds| holds > 0).ok_or_else(Stop::not_owner)
}

fn notify(env: &mut Env<'_, '_>, monitor: Ref) -> Flow<u64> {
    require_held(env, monitor)?;
    let place =
        if env.threads().waiters(monitor).count() > 1 { env.choose(Until::Notifying(monitor))? } else { 0 };
    env.commit(Operation::WaitSet(monitor, OnWaitSet::Notify(place)))
}

fn notify_all(env: &mut Env<'_, '_>, monitor: Ref) -> Flow<u64> {
    require_held(env, monitor)?;
    env.commit_quickly(|| Operation::WaitSet(monitor, OnWaitSet::NotifyAll))
}
