//! The methods by which pools and `CompletableFuture` order tasks, for the proof that a program has
//! [one outcome](crate::reduce::Strands).
//!
//! A method that is missing here uses the pool's fields unannounced, which ends that proof. One that is listed must
//! order its tasks in the same way in every schedule, or it hides bugs.

use super::{FUTURE_TASK, POOL, STAGE, TASKS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    /// It works on the pool, and tells its caller nothing that varies.
    Serves,
    /// The same, but only if another of these methods calls it.
    Assists,
    MakesPool,
    /// It asks for the size of the running thread's pool.
    SizesWork,
    ShutsDown,
    /// It returns once its receiver, a pool, has run all its tasks, or, a latch, has had all its counts.
    Drains,
    /// Both of those.
    Closes,
    /// It queues its receiver where its caller can help with it.
    Forks,
    /// It puts its argument in its receiver's queue.
    Queues,
    /// It runs its receiver or, if it is static, its argument.
    Runs,
    /// It marks its receiver as done.
    Completes,
    /// It returns once its receiver is done.
    Awaits,
    /// The same, in a pool that never makes up for a waiting worker.
    Collects,
    /// It runs its receiver, and returns once that is done.
    Invokes,
    /// It queues or runs tasks, and returns once they are all done.
    InvokesAll,
    /// The same, in a pool that may not make up for a waiting worker.
    Gathers,
    /// It counts a task of a stream as done. The last one to arrive at a parent goes on with that.
    Arrives,
    /// It makes a stage, whose function it runs if the stage's sources are done.
    Chains,
    /// It completes its receiver, a stage.
    Fulfils,
    /// It runs a stage's function, if the stage's sources are done.
    Fires,
    /// The same as a pool's task, which the program's own executor could run twice.
    Begins,
    /// It counts its receiver, a latch, down.
    CountsDown,
    /// It adds to its receiver, an adder.
    Adds,
    /// It gives that one's sum.
    Sums,
    /// What it does depends on which task is first.
    Varies,
}

const PACKAGE: &str = "java/util/concurrent/";

/// The parameters of a wait that can time out.
pub const TIMEOUT: &str = "(JLjava/util/concurrent/TimeUnit;)";

/// Each also has an `Async` form.
const CHAINING: [&str; 11] = [
    "handle",
    "run",
    "runAfterBoth",
    "supply",
    "thenAccept",
    "thenAcceptBoth",
    "thenApply",
    "thenCombine",
    "thenCompose",
    "thenRun",
    "whenComplete",
];

pub fn duty_of(class: &str, method: &str, descriptor: &str) -> Option<Duty> {
    use Duty::*;
    if (class, method) == ("java/util/stream/AbstractTask", "getLeafTarget") {
        return Some(SizesWork);
    } else if (class, method) == (TASKS, "run") {
        return Some(Runs);
    } else if descriptor.contains("TimeUnit") && !descriptor.starts_with(TIMEOUT) && method != "<init>" {
        return None;
    }
    Some(match (class.strip_prefix(PACKAGE)?, method) {
        ("ForkJoinPool", "<init>") if matches!(descriptor, "()V" | "(I)V") => MakesPool,
        ("ForkJoinPool", "<init>" | "externalSubmit" | "poolSubmit") => Assists,
        ("ForkJoinPool", "execute" | "submit" | "getParallelism" | "getCommonPoolParallelism") => Serves,
        ("ForkJoinPool" | "ThreadPoolExecutor", "shutdown") => ShutsDown,
        ("ForkJoinPool" | "ExecutorService", "close") => Closes,
        // These pools reject nothing before a shutdown, and nobody else has their queues.
        ("Executors", "newCachedThreadPool" | "newFixedThreadPool" | "newSingleThreadExecutor")
            if !descriptor.contains("ThreadFactory") =>
        {
            Serves
        }
        ("ThreadPoolExecutor", "<init>") => Assists,
        ("ThreadPoolExecutor", "execute") => Queues,
        ("ThreadPoolExecutor", "awaitTermination") | ("CountDownLatch", "await") => Drains,
        ("CountDownLatch", "countDown") => CountsDown,
        ("atomic/LongAdder", "add") => Adds,
        ("atomic/LongAdder", "sum") => Sums,
        ("atomic/LongAdder", "reset" | "sumThenReset") => Varies,
        ("AbstractExecutorService", "submit") => Serves,
        ("AbstractExecutorService", "invokeAll") => Gathers,
        ("FutureTask", "get") => Collects,
        ("FutureTask", "set") => Completes,
        ("ForkJoinPool", "invoke" | "invokeAll") if !descriptor.contains("J)") => Gathers,
        ("ForkJoinPool$WorkQueue", "push" | "lockedPush") => Queues,
        ("ForkJoinTask", "fork") => Forks,
        ("ForkJoinTask", "doExec") => Runs,
        ("ForkJoinTask", "setDone") => Completes,
        ("ForkJoinTask", "join" | "get" | "quietlyJoin") => Awaits,
        ("ForkJoinTask", "invoke" | "quietlyInvoke") => Invokes,
        ("ForkJoinTask", "invokeAll") => InvokesAll,
        ("ForkJoinTask", "awaitDone" | "doInvoke" | "doJoin" | "quietlyJoinPoolInvokeAllTask") => Assists,
        ("CountedCompleter", "setPendingCount" | "addToPendingCount") => Serves,
        ("CountedCompleter", "tryComplete" | "propagateCompletion") => Arrives,
        ("CompletableFuture", "join" | "get") => Awaits,
        ("CompletableFuture", "complete") => Fulfils,
        ("CompletableFuture", "allOf" | "completedFuture" | "exceptionally") => Chains,
        ("CompletableFuture", _) if CHAINING.contains(&method.trim_end_matches("Async")) => Chains,
        ("CompletableFuture$Signaller", "tryFire") => Serves,
        (
            "CompletableFuture$AsyncRun" | "CompletableFuture$AsyncSupply" | "CompletableFuture$Completion",
            "run",
        ) => Begins,
        (nested, "tryFire") if nested.contains("$Or") || nested.contains("$AnyOf") => Varies,
        (nested, "tryFire") if nested.starts_with("CompletableFuture$") => Fires,
        _ => return None,
    })
}

/// Whether the fields of this class say how far tasks have come, and its code keeps them.
pub fn keeps_tasks(class: &str) -> bool {
    const STARTS: [&str; 7] = [
        "AbstractExecutorService",
        "CompletableFuture",
        "CountedCompleter",
        "ForkJoin",
        "FutureTask",
        "RecursiveTask",
        "ThreadPoolExecutor",
    ];
    class.strip_prefix(PACKAGE).is_some_and(|name| STARTS.iter().any(|start| name.starts_with(start)))
}

/// The tasks of streams that complete exactly when all their parts have arrived, whichever is last.
pub const COMPLETERS: [&str; 4] = [
    "java/util/stream/AbstractTask",
    "java/util/stream/ForEachOps$ForEachTask",
    "java/util/stream/Nodes$SizedCollectorTask",
    "java/util/stream/Nodes$ToArrayTask",
];

pub const POOL_WORKER: &str = "java/util/concurrent/ForkJoinWorkerThread";

/// What a field has to do with the order of tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bearing {
    Ordinary,
    /// Any thread would write the same value.
    Cache,
    /// It can tell a task which thread runs it, and below which frames.
    Personal,
    /// A stage's result.
    Outcome,
    /// How many parts of a task have yet to arrive.
    Pending,
    /// It leads from a stage's function to the stage.
    Dependent,
    /// A `FutureTask`'s state, by which its runners agree on one of them.
    Claim,
    /// It no longer changes once its task is done.
    Settled,
    /// Any other of a class that [`keeps_tasks`].
    Internal,
}

pub fn bearing_of(class: &str, field: &str, is_final: bool) -> Bearing {
    match (class, field) {
        ("java/lang/String", "hash" | "hashIsZero") => Bearing::Cache,
        ("java/lang/Thread" | "java/lang/Throwable", _) => Bearing::Personal,
        // Its final fields lead to its state.
        (POOL, _) => Bearing::Internal,
        _ if is_final || !keeps_tasks(class) => Bearing::Ordinary,
        (STAGE, "result") => Bearing::Outcome,
        (FUTURE_TASK, "state") => Bearing::Claim,
        (_, "status" | "outcome" | "result") => Bearing::Settled,
        (_, "pending") => Bearing::Pending,
        (_, "dep" | "base") if class.starts_with(STAGE) => Bearing::Dependent,
        _ => Bearing::Internal,
    }
}
