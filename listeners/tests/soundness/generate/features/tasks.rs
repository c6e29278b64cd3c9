//! Futures, executors and fork/join pools.

use super::{Feature, LIBRARY, Templates};

/// What a job can learn about the thread that runs it, and leave behind on it.
pub const ON_A_WORKER: Templates = &[
    "r = mix(r, Thread.currentThread() == mainThread);",
    "{ r = mix(r, Thread.currentThread() == worker); worker = Thread.currentThread(); }",
    "{ r = mix(r, local.get() != null); local.set(1); }",
    "r = mix(r, Thread.interrupted());",
    "Thread.currentThread().interrupt();",
    "Thread.sleep(1);",
    "v = 1;",
    "r = mix(r, v);",
];

pub static FUTURE: Feature = Feature {
    name: "future",
    statements: &[
        "future.run();",
        "future.run();",
        "r = mix(r, future.cancel($[true|true|false]));",
        "r = mix(r, future.$[isDone|isCancelled]());",
        "{ future.run(); r = mix(r, Thread.interrupted()); }",
    ],
    waits: &["r = mix(r, future.get());", "r = mix(r, future.get($D));", "r = mix(r, future.cancel(true));"],
    in_jobs: ON_A_WORKER,
    sizes: &[&[1, 1], &[2, 1], &[2, 2], &[1, 1, 1]],
    members: &[("future", "static final FutureTask<Integer> future = new FutureTask<>(() -> $J);")],
    ..LIBRARY
};

/// A worker that races with a second submission or a shutdown costs the reference search some 100,000 states. So
/// the workers are daemons, which need no shutdown, and jobs make many of the calls themselves.
const EXECUTOR: Feature = Feature {
    statements: &[
        "pool.execute(() -> $J);",
        "pool.execute(() -> $J);",
        "r = mix(r, pool.submit(() -> $J).cancel($[true|false]));",
        "{ pool.$[shutdown|shutdownNow](); r = mix(r, pool.awaitTermination($D)); }",
        "{ pool.execute(() -> $J); pool.shutdown(); r = mix(r, pool.$[isTerminated()|awaitTermination(1, TimeUnit.MILLISECONDS)]); }",
        "{ pool.execute(() -> $J); r = mix(r, pool.shutdownNow().size()); }",
    ],
    waits: &[
        "r = mix(r, pool.submit(() -> $J).get());",
        "r = mix(r, pool.submit(() -> $J).get($D));",
        "{ Future<Integer> $V = pool.submit(() -> $J); r = mix(r, $V.cancel($[true|false])); r = mix(r, $V.get()); }",
        "for (Future<Integer> $V : pool.invokeAll(Arrays.<Callable<Integer>>asList(() -> $J))) r = mix(r, $V.get());",
        "r = mix(r, pool.invokeAny(Arrays.<Callable<Integer>>asList(() -> $J)));",
    ],
    costly: &[
        "for (Future<Integer> $V : pool.invokeAll(Arrays.<Callable<Integer>>asList(() -> $J, () -> $J))) r = mix(r, $V.get());",
        "r = mix(r, pool.invokeAny(Arrays.<Callable<Integer>>asList(() -> $J, () -> $J)));",
        "{ pool.execute(() -> $J); pool.execute(() -> $J); pool.$[shutdown|shutdownNow](); r = mix(r, pool.awaitTermination($D)); }",
    ],
    in_jobs: ON_A_WORKER,
    nested: &[
        "pool.execute(() -> $J);",
        "r = mix(r, pool.submit(() -> $J).$[isDone()|cancel(true)]);",
        "pool.shutdown();",
        "r = mix(r, pool.shutdownNow().size());",
    ],
    weight: 2,
    sizes: &[&[1], &[1], &[1, 0]],
    larger_sizes: &[&[2], &[2], &[2, 0], &[1, 1]],
    has_daemons: true,
    ..LIBRARY
};

pub const DAEMONS: (&str, &str) = (
    "daemon",
    "static Thread daemon(Runnable job) { Thread made = new Thread(job); made.setDaemon(true); return made; }",
);

pub static FIXED_POOL: Feature = Feature {
    name: "fixed-pool",
    members: &[
        DAEMONS,
        (
            "pool",
            "static final ExecutorService pool = Executors.newFixedThreadPool($[1|2], job -> daemon(job));",
        ),
    ],
    ..EXECUTOR
};

pub static SINGLE_POOL: Feature = Feature {
    name: "single-pool",
    members: &[
        DAEMONS,
        (
            "pool",
            "static final ExecutorService pool = Executors.newSingleThreadExecutor(job -> daemon(job));",
        ),
    ],
    ..EXECUTOR
};

pub static CACHED_POOL: Feature = Feature {
    name: "cached-pool",
    members: &[
        DAEMONS,
        ("pool", "static final ExecutorService pool = Executors.newCachedThreadPool(job -> daemon(job));"),
    ],
    ..EXECUTOR
};

pub static SCHEDULED: Feature = Feature {
    name: "scheduled",
    statements: &[
        "pool.schedule(() -> $J, $S);",
        "r = mix(r, pool.schedule(() -> $J, $S).cancel($[true|false]));",
        "{ pool.schedule(() -> $J, $S); r = mix(r, pool.shutdownNow().size()); }",
    ],
    waits: &[
        "r = mix(r, pool.schedule(() -> $J, $S).get());",
        "r = mix(r, pool.schedule(() -> $J, $S).get($D));",
        "{ Future<Integer> $V = pool.schedule(() -> $J, $S); r = mix(r, $V.cancel($[true|false])); r = mix(r, $V.get()); }",
        "{ pool.schedule(() -> $J, $S).cancel(false); r = mix(r, pool.schedule(() -> $J, $S).get()); }",
        // Its failure ends the task, whose states the reference search's clock would keep apart for ever.
        "pool.$[scheduleAtFixedRate|scheduleWithFixedDelay](() -> { if (++w > 1) throw new CancellationException(); }, 1, 1, TimeUnit.MILLISECONDS).get();",
    ],
    nested: &[
        "pool.schedule(() -> $J, $S);",
        "{ pool.schedule(() -> $J, $S).cancel(false); pool.schedule(() -> $J, $S); }",
        "{ pool.schedule(() -> $J, $S); pool.shutdown(); }",
    ],
    members: &[
        DAEMONS,
        (
            "pool",
            "static final ScheduledExecutorService pool = Executors.newScheduledThreadPool(1, job -> daemon(job));",
        ),
    ],
    ..EXECUTOR
};

const WORK_STEALING: Feature = Feature {
    statements: &[
        "pool.execute(() -> $J);",
        "r = mix(r, pool.submit(() -> $J).$[cancel(true)|isDone()]);",
        "r = mix(r, pool.invokeAny(Arrays.<Callable<Integer>>asList(() -> $J)));",
    ],
    costly: &[
        "{ pool.execute(() -> $J); pool.$[shutdown|shutdownNow](); }",
        "{ pool.submit(() -> $J).join(); r = mix(r, pool.submit(() -> $J).join()); }",
        "for (Future<Integer> $V : pool.invokeAll(Arrays.<Callable<Integer>>asList(() -> $J, () -> $J))) r = mix(r, $V.get());",
    ],
    waits: &[
        "r = mix(r, pool.submit(() -> $J).$[join|get]());",
        "r = mix(r, pool.submit(() -> $J).get($D));",
        "r = mix(r, pool.invoke(ForkJoinTask.adapt(() -> $J)));",
        "{ ForkJoinTask<Integer> $V = pool.submit(() -> $J); r = mix(r, $V.cancel(true)); r = mix(r, $V.join()); }",
    ],
    nested: &[
        "r = mix(r, ForkJoinTask.adapt(() -> $J).$[fork().join()|fork().join()|invoke()]);",
        "ForkJoinTask.adapt(() -> $J).fork();",
        "{ ForkJoinTask<Integer> $V = ForkJoinTask.adapt(() -> $J).fork(); ForkJoinTask.adapt(() -> $J).fork(); r = mix(r, $V.join()); }",
    ],
    weight: 3,
    ..EXECUTOR
};

pub static FORK_JOIN: Feature = Feature {
    name: "fork-join",
    members: &[("pool", "static final ForkJoinPool pool = new ForkJoinPool($[1|1|2]);")],
    ..WORK_STEALING
};

pub static COMMON_POOL: Feature = Feature {
    name: "common-pool",
    weight: 2,
    members: &[("pool", "static final ForkJoinPool pool = ForkJoinPool.commonPool();")],
    uses_common_pool: true,
    ..WORK_STEALING
};
