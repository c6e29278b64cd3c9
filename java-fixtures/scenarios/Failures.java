import java.util.List;
import java.util.concurrent.*;
import java.util.stream.*;

// Which failures of tasks stand for others, and which must be read by themselves.
// Each scenario is an entry method, with its model-labelled verdict above it.
public class Failures {
    static Integer fail() {
        throw new IllegalStateException();
    }

    static class Tree extends RecursiveAction {
        final int levels;

        Tree(int levels) {
            this.levels = levels;
        }

        @Override
        protected void compute() {
            if (levels == 0) {
                fail();
            }
            Tree left = new Tree(levels - 1);
            left.fork();
            new Tree(levels - 1).compute();
            left.join();
        }
    }

    static void handle(Runnable failing) {
        try {
            failing.run();
        } catch (IllegalStateException | CompletionException expected) {
            return;
        }
        throw new AssertionError();
    }

    static void finish(ExecutorService pool) throws InterruptedException {
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
    }

    // expect: ok
    static void allOfTakesOverEachSource() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CompletableFuture<?> first = CompletableFuture.supplyAsync(Failures::fail, pool);
        CompletableFuture<?> second = CompletableFuture.supplyAsync(Failures::fail, pool).thenApply(n -> n);
        handle(CompletableFuture.allOf(first, second)::join);
        finish(pool);
    }

    // expect: ok
    static void combiningTakesOverBothSources() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        CompletableFuture<Integer> first = CompletableFuture.supplyAsync(Failures::fail, pool);
        handle(first.thenCombine(CompletableFuture.supplyAsync(Failures::fail, pool), Integer::sum)::join);
        finish(pool);
    }

    // expect: exception
    static void allOfTakesOverNoLaterStage() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        handle(CompletableFuture.allOf(CompletableFuture.supplyAsync(Failures::fail, pool))::join);
        CompletableFuture.supplyAsync(Failures::fail, pool);
        finish(pool);
    }

    // expect: exception
    static void combiningTakesOverNoEarlierStage() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        CompletableFuture.supplyAsync(Failures::fail, pool);
        CompletableFuture<Integer> source = CompletableFuture.supplyAsync(Failures::fail, pool);
        handle(source.thenCombine(CompletableFuture.completedFuture(1), Integer::sum)::join);
        finish(pool);
    }

    // expect: ok
    static void treeStandsForItsParts() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        handle(() -> pool.invoke(new Tree(2)));
        finish(pool);
    }

    // expect: ok
    static void streamStandsForItsParts() {
        handle(() -> Stream.of(1, 2).parallel().forEach(n -> fail()));
    }

    // expect: exception
    static void treeStandsForNoOtherTree() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        handle(() -> pool.invoke(new Tree(0)));
        pool.execute(new Tree(0));
        finish(pool);
    }

    // expect: exception
    static void taskThatSucceedsStandsForNoPart() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        handle(() -> pool.invoke(new Tree(0)));
        pool.submit(() -> {
            new Tree(0).fork();
        }).join();
        finish(pool);
    }

    // expect: exception
    static void streamStandsForNoTree() throws Exception {
        handle(() -> Stream.of(1).parallel().forEach(n -> fail()));
        ForkJoinPool pool = new ForkJoinPool(1);
        pool.execute(new Tree(0));
        finish(pool);
    }

    // expect: ok
    static void wrappedCancellationIsNoFailure() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(() -> {
            throw new IllegalStateException(new CancellationException());
        });
        finish(pool);
    }

    // expect: exception
    static void assertionAboutCancellationIsOne() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(() -> {
            throw new AssertionError(new CancellationException());
        });
        finish(pool);
    }

    // expect: exception
    static void timedInvokeAllReadsNothing() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Callable<Integer> slow = () -> new CompletableFuture<Integer>().get();
        pool.invokeAll(List.of(slow, Failures::fail), 1, TimeUnit.SECONDS);
        finish(pool);
    }

    // expect: exception
    static void timerOfStageReadsNothing() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        CompletableFuture.supplyAsync(Failures::fail, pool).orTimeout(1, TimeUnit.HOURS);
        finish(pool);
    }

    // expect: exception
    static void consumerFailsUnread() {
        try (SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>(Runnable::run, 1)) {
            publisher.consume(item -> fail());
            publisher.submit(1);
        }
    }

    // expect: exception
    static void assertionFailsAfterCancel() {
        FutureTask<?>[] task = {null};
        task[0] = new FutureTask<>(() -> {
            task[0].cancel(false);
            throw new AssertionError();
        });
        task[0].run();
    }

    // expect: ok
    static void assertionAboutPoolsInterruptIsNone() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(() -> {
            try {
                new CountDownLatch(1).await();
            } catch (InterruptedException stopped) {
                throw new AssertionError(stopped);
            }
        });
        pool.shutdownNow();
    }

    // expect: exception
    static void invokeAllWaitsAndReadsNothing() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.invokeAll(List.<Callable<Integer>>of(() -> {
            Thread.sleep(2_000);
            return fail();
        }));
        finish(pool);
    }
}
