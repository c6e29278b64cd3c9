//! The methods of the JDK that run as one action, and those that could tell.
//!
//! A method that is missing from a list of actions only costs states. One that is missing from a list of
//! those that look inside can hide a bug.

use strum::{EnumCount, FromRepr};

/// Classes that work on the same data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, FromRepr)]
pub enum Family {
    Synchronizers,
    ForkJoin,
    HandOffs,
    Phasers,
    Stages,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It belongs to the action of its caller, if there is one.
    #[default]
    Part,
    /// It runs as one action, up to where it blocks or calls the user.
    Action(Family),
    /// It is never part of its caller's action.
    Apart,
    /// It can see an action of its family half done. Once it is called, the family has no actions.
    LooksInside(Family),
}

use Family::*;
use Role::*;

/// The methods of one class, by role.
type Roles = &'static [(Role, &'static [&'static str])];

const QUEUED: Roles = &[
    (
        Action(Synchronizers),
        &[
            "acquire",
            "acquireInterruptibly",
            "acquireShared",
            "acquireSharedInterruptibly",
            "release",
            "releaseShared",
            "tryAcquireNanos",
            "tryAcquireSharedNanos",
        ],
    ),
    (
        LooksInside(Synchronizers),
        &[
            "getExclusiveQueuedThreads",
            "getQueueLength",
            "getQueuedThreads",
            "getSharedQueuedThreads",
            "getWaitQueueLength",
            "getWaitingThreads",
            "hasContended",
            "hasQueuedThreads",
            "hasWaiters",
            "isQueued",
        ],
    ),
];

const CONDITION: Roles = &[(
    Action(Synchronizers),
    &["await", "awaitNanos", "awaitUninterruptibly", "awaitUntil", "signal", "signalAll"],
)];

/// By class, below `java/util/concurrent/`. The lists cover every tested release.
const ROLES: &[(&str, Roles)] = &[
    ("locks/AbstractQueuedSynchronizer", QUEUED),
    ("locks/AbstractQueuedLongSynchronizer", QUEUED),
    ("locks/AbstractQueuedSynchronizer$ConditionObject", CONDITION),
    ("locks/AbstractQueuedLongSynchronizer$ConditionObject", CONDITION),
    (
        "locks/ReentrantLock$Sync",
        &[
            (
                Action(Synchronizers),
                &["lock", "lockInterruptibly", "nonfairTryAcquire", "tryLock", "tryLockNanos"],
            ),
            (LooksInside(Synchronizers), &["getOwner"]),
        ],
    ),
    (
        "locks/ReentrantReadWriteLock$Sync",
        &[
            (Action(Synchronizers), &["tryReadLock", "tryWriteLock"]),
            (LooksInside(Synchronizers), &["getOwner"]),
        ],
    ),
    ("Semaphore$Sync", &[(Action(Synchronizers), &["nonfairTryAcquireShared"])]),
    (
        "ForkJoinPool",
        &[
            (
                Action(ForkJoin),
                &[
                    "deregisterWorker",
                    "externalPush",
                    "externalSubmit",
                    "poolSubmit",
                    "registerWorker",
                    "runWorker",
                    "tryCompensate",
                    "tryTerminate",
                ],
            ),
            (
                LooksInside(ForkJoin),
                &[
                    "getActiveThreadCount",
                    "getPoolSize",
                    "getQueuedSubmissionCount",
                    "getQueuedTaskCount",
                    "getRunningThreadCount",
                    "getStealCount",
                    "hasQueuedSubmissions",
                    "isQuiescent",
                    "isTerminating",
                ],
            ),
        ],
    ),
    ("ForkJoinPool$WorkQueue", &[(Action(ForkJoin), &["helpAsyncBlocker"])]),
    (
        "ForkJoinTask",
        &[
            (
                Action(ForkJoin),
                &[
                    "awaitDone",
                    "doJoin",
                    "externalAwaitDone",
                    "externalInterruptibleAwaitDone",
                    "fork",
                    "setDone",
                    "trySetThrown",
                ],
            ),
            (Apart, &["doExec"]),
        ],
    ),
    ("SynchronousQueue", &[(Action(HandOffs), &["offer", "poll", "put", "take"])]),
    ("Exchanger", &[(Action(HandOffs), &["exchange"])]),
    ("Phaser", &[(Action(Phasers), &["internalAwaitAdvance", "releaseWaiters"])]),
    (
        "CompletableFuture",
        &[
            (Action(Stages), &["timedGet", "waitingGet"]),
            (Apart, &["postComplete"]),
            (LooksInside(Stages), &["getNumberOfDependents"]),
        ],
    ),
];

pub fn role_of(class: &str, method: &str) -> Role {
    let name = class.strip_prefix("java/util/concurrent/");
    let mut lists = ROLES.iter().filter(|(class, _)| Some(*class) == name).flat_map(|(_, lists)| *lists);
    lists.find(|(_, methods)| methods.contains(&method)).map_or(Part, |&(role, _)| role)
}
