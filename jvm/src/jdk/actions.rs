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
    Maps,
    /// Linked queues, and the thread pools that work on them.
    Queues,
    Futures,
    Latches,
    Adders,
}

impl Family {
    /// Whether another thread's call can go differently because a thread has begun to wait.
    pub fn shows_waiters(self) -> bool {
        matches!(self, Family::HandOffs | Family::Synchronizers)
    }

    /// Whether its waits look at their condition before they look for an interrupt. One can then come in between,
    /// and end a wait whose condition has come to hold. A hand-off withdraws by compare-and-set, and so notices.
    pub fn looks_for_interrupts_late(self) -> bool {
        matches!(self, Family::Phasers | Family::Stages)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It belongs to the action of its caller, if there is one.
    #[default]
    Part,
    /// It runs as one action, up to where it blocks or calls the user.
    Action(Family),
    /// All that it does can only let others go on, so it joins the step that has led to it.
    Signal(Family),
    /// It waits for a signal, and then reads only what no longer changes.
    Receipt(Family),
    /// It is never part of its caller's action.
    Apart,
    /// It can see an action of its family half done. Once it is called, the family has no actions.
    LooksInside(Family),
    /// The same, but only if another thread may be at work on its object, and unless a pool asks its own queue.
    Inspects(Family),
    /// The same for a view or an iterator, which can be one thread's own while its collection is shared.
    Traverses(Family),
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

/// By class, below `java/util/concurrent/`. The first list that has a method counts, and `$*` fits each nested one. The lists
/// cover every tested release.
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
                    "toString",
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
    (
        "ConcurrentHashMap",
        &[
            (
                Action(Maps),
                &[
                    "compute",
                    "computeIfAbsent",
                    "computeIfPresent",
                    "containsKey",
                    "get",
                    "getOrDefault",
                    "merge",
                    "put",
                    "putIfAbsent",
                    "remove",
                    "replace",
                ],
            ),
            (Inspects(Maps), &[OTHER_PUBLIC, "writeObject"]),
        ],
    ),
    ("ConcurrentHashMap$KeySetView", &[(Action(Maps), &["add", "contains", "remove"])]),
    ("ConcurrentHashMap$Node", &[(Part, &[OTHER_PUBLIC])]),
    ("ConcurrentHashMap$*", &[(Traverses(Maps), &[OTHER_PUBLIC])]),
    (
        "LinkedBlockingQueue",
        &[
            (Action(Queues), &["offer", "poll", "put", "take"]),
            (Inspects(Queues), &[OTHER_PUBLIC, "writeObject"]),
        ],
    ),
    ("LinkedBlockingQueue$*", &[(Traverses(Queues), &[OTHER_PUBLIC])]),
    (
        "ThreadPoolExecutor",
        &[
            (
                Action(Queues),
                &["awaitTermination", "execute", "interruptIdleWorkers", "runWorker", "tryTerminate"],
            ),
            (
                Part,
                &[
                    "getRejectedExecutionHandler",
                    "getThreadFactory",
                    "isShutdown",
                    "isTerminated",
                    "shutdown",
                ],
            ),
            // An `execute` that can overlap a `shutdown` is rejected in some order.
            (LooksInside(Queues), &[OTHER_PUBLIC, "reject"]),
        ],
    ),
    (
        "FutureTask",
        &[(Signal(Futures), &["run"]), (Receipt(Futures), &["get"]), (LooksInside(Futures), &[OTHER_PUBLIC])],
    ),
    (
        "CountDownLatch",
        &[(Signal(Latches), &["countDown"]), (Part, &["await"]), (Inspects(Latches), &[OTHER_PUBLIC])],
    ),
    (
        "atomic/LongAdder",
        &[
            (Action(Adders), &["add"]),
            (Part, &["decrement", "increment"]),
            (Inspects(Adders), &[OTHER_PUBLIC, "writeReplace"]),
        ],
    ),
];

/// Whether some methods of this class, or of one nested in it, run as one action.
pub fn has_actions(class: &str) -> bool {
    let name = class.strip_prefix("java/util/concurrent/");
    ROLES.iter().any(|(known, _)| known.split('$').next() == name)
}

/// Stands for each public instance method that is in no earlier list.
const OTHER_PUBLIC: &str = "*";

/// The class through which the library calls a task.
pub const TASKS: &str = "interleaf/vm/Tasks";

/// A method `is_open` if it is public and neither static nor a constructor.
pub fn role_of(class: &str, method: &str, is_open: bool) -> Role {
    let Some(name) = class.strip_prefix("java/util/concurrent/") else { return Part };
    let fits =
        |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    let mut lists = ROLES.iter().filter(|(pattern, _)| fits(pattern)).flat_map(|(_, lists)| *lists);
    let has_it = |methods: &[&str]| methods.contains(&method) || is_open && methods.contains(&OTHER_PUBLIC);
    lists.find(|(_, methods)| has_it(methods)).map_or(Part, |&(role, _)| role)
}

/// Whether a map calls a method of this name on its keys and values.
pub fn compares(method: &str) -> bool {
    matches!(method, "compareTo" | "equals" | "hashCode")
}

/// Whether a method does nothing with the result of its atomic addition but give it, or a sum of it, to its caller.
pub fn only_adds(class: &str, method: &str) -> bool {
    const ADDITIONS: [&str; 6] = [
        "addAndGet",
        "decrementAndGet",
        "getAndAdd",
        "getAndDecrement",
        "getAndIncrement",
        "incrementAndGet",
    ];
    match class.strip_prefix("java/util/concurrent/atomic/") {
        Some(atomic) => matches!(atomic, "AtomicInteger" | "AtomicLong") && ADDITIONS.contains(&method),
        None => class == "jdk/internal/misc/Unsafe" && method.starts_with("getAndAdd"),
    }
}
