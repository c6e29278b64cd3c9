//! `CompletableFuture`.

use super::{DAEMONS, Feature, LIBRARY, ON_A_WORKER};

pub static STAGE: Feature = Feature {
    name: "stage",
    statements: &[
        "r = mix(r, stage.complete($[1|2]));",
        "r = mix(r, stage.complete($[1|2]));",
        "r = mix(r, stage.$[cancel(true)|completeExceptionally(new Exception())]);",
        "r = mix(r, stage.$[getNow(0)|isDone()]);",
        "stage.thenRun(() -> $J);",
    ],
    waits: &[
        "r = mix(r, stage.$[join|get]());",
        "r = mix(r, stage.get($D));",
        "r = mix(r, stage.thenApply(value -> value + $J).$[join()|getNow(0)]);",
        "r = mix(r, stage.handle((value, failure) -> $J).$[join()|getNow(0)]);",
        "r = mix(r, stage.thenCompose(value -> other).getNow(0));",
        "r = mix(r, stage.$[thenCombine(other, Integer::sum)|applyToEither(other, value -> value)].join());",
        "r = mix(r, CompletableFuture.$[allOf|anyOf](stage, other).isDone());",
    ],
    in_jobs: ON_A_WORKER,
    weight: 5,
    members: &[
        ("stage", "static final CompletableFuture<Integer> stage = new CompletableFuture<>();"),
        ("other", "static final CompletableFuture<Integer> other = stage.thenApply(value -> $J);"),
    ],
    ..LIBRARY
};

pub static ASYNC_STAGE: Feature = Feature {
    name: "async-stage",
    statements: &["r = mix(r, stage.$[complete(2)|cancel(true)|getNow(0)]);", "stage.thenRun(() -> $J);"],
    waits: &[
        "r = mix(r, stage.$[join|get]());",
        "r = mix(r, stage.get($D));",
        "r = mix(r, stage.thenApply(value -> value + $J).join());",
        "r = mix(r, stage.thenApplyAsync(value -> value + $J, executor).join());",
    ],
    in_jobs: ON_A_WORKER,
    nested: &["r = mix(r, CompletableFuture.supplyAsync(() -> $J, executor).join());"],
    sizes: &[&[1], &[1], &[1, 0]],
    larger_sizes: &[&[2], &[2, 0], &[1, 1]],
    members: &[
        DAEMONS,
        ("stage", "static CompletableFuture<Integer> stage;"),
        (
            "executor",
            "static final Executor executor = $[ForkJoinPool.commonPool()|new ForkJoinPool(1)|job -> new Thread(job).start()|job -> daemon(job).start()];",
        ),
    ],
    openings: &["stage = CompletableFuture.supplyAsync(() -> $J, executor);"],
    has_daemons: true,
    uses_common_pool: true,
    ..LIBRARY
};
