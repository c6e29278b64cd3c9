import java.net.URLConnection;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// Tasks that seem to share nothing, and yet have several outcomes.
// Each scenario is an entry method, with its model-labelled verdict above it.
public class Strands {
    static int x;

    static class Registry {
        static int count;
        static final int[] COUNTS = {0};
    }

    static class CountsItself {
        static int unused = Registry.count = 1;
    }

    static class FillsRegistry {
        static int unused = Registry.COUNTS[0] = 1;
    }

    static class ConfiguresLibrary {
        static int unused;

        static {
            URLConnection.setDefaultUseCaches("x", false);
        }
    }

    static class AsksForLock {
        static boolean wasHeld = Thread.holdsLock(Strands.class);
    }

    static class Prints {
        static int number = 1;

        static {
            System.out.println(number);
        }
    }

    static class Hen {
        static int age = Egg.age + 1;
    }

    static class Egg {
        static int age = Hen.age * 0;
    }

    static void startBeside(Callable<Integer> task) {
        ForkJoinPool pool = new ForkJoinPool(2);
        pool.submit(task);
        pool.submit(() -> {}).join();
    }

    // expect: deadlock
    static void initializersNeedEachOther() {
        ForkJoinPool pool = new ForkJoinPool(2);
        ForkJoinTask<?> hen = pool.submit(() -> Hen.age), egg = pool.submit(() -> Egg.age);
        hen.join();
        egg.join();
    }

    // expect: exception
    static void initializerWritesAnotherClass() {
        startBeside(() -> CountsItself.unused);
        assert Registry.count == 1;
    }

    // expect: exception
    static void initializerWritesAnothersObject() {
        startBeside(() -> FillsRegistry.unused);
        assert Registry.COUNTS[0] == 1;
    }

    // expect: exception
    static void initializerWritesLibrarysObject() {
        startBeside(() -> ConfiguresLibrary.unused);
        assert !URLConnection.getDefaultUseCaches("x");
    }

    // expect: exception
    static void eitherSourceIsFirst() {
        CompletableFuture<Integer> one = new CompletableFuture<>(), other = new CompletableFuture<>();
        CompletableFuture<Object> first = CompletableFuture.anyOf(one, other);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.execute(() -> one.complete(1));
        pool.execute(() -> other.complete(2));
        pool.shutdown();
        assert first.join().equals(1);
    }

    // expect: exception
    static void completionIsPolled() {
        CompletionService<Integer> service = new ExecutorCompletionService<>(ForkJoinPool.commonPool());
        service.submit(() -> 1);
        ForkJoinTask.adapt(() -> {}).fork().join();
        assert service.poll() != null;
    }

    // expect: exception
    static void futureHasTwoRunners() {
        FutureTask<Integer> task = new FutureTask<>(() -> x = 1);
        ForkJoinTask<?> first = ForkJoinPool.commonPool().submit(task);
        ForkJoinPool.commonPool().submit(task);
        first.join();
        assert x == 1;
    }

    // expect: exception
    static void stageHasTwoRunners() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CompletableFuture.runAsync(() -> x++, task -> {
            pool.submit(task);
            pool.submit(task);
        });
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.DAYS);
        assert x == 1;
    }

    // expect: exception
    static void dependentsOutliveResult() {
        CompletableFuture<Integer> source = new CompletableFuture<>();
        ExecutorService pool = Executors.newFixedThreadPool(1);
        source.thenRun(() -> {});
        pool.execute(() -> source.complete(1));
        pool.shutdown();
        source.join();
        assert source.getNumberOfDependents() == 0;
    }

    // expect: deadlock
    static void completerIsStarved() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Runnable waiter = () -> new ForkJoinTask<Void>() {
            @Override public Void getRawResult() { return null; }
            @Override protected void setRawResult(Void none) {}

            @Override
            protected boolean exec() {
                pool.execute(this::quietlyComplete);
                return false;
            }
        }.quietlyInvoke();
        Future<?> one = pool.submit(waiter), other = pool.submit(waiter);
        one.get();
        other.get();
        pool.shutdown();
    }

    // expect: exception
    static void listSubmitsOnTheSide() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.invokeAll(new AbstractList<Callable<Integer>>() {
            @Override public int size() { return 1; }

            @Override
            public Callable<Integer> get(int index) {
                pool.submit(() -> x = 1);
                return () -> 1;
            }
        });
        pool.shutdown();
        assert x == 1;
    }

    // expect: exception
    static void taskMovesToAnotherPool() throws Exception {
        ExecutorService first = Executors.newFixedThreadPool(1), second = Executors.newFixedThreadPool(1);
        CompletableFuture<Void> hasMoved = new CompletableFuture<>();
        first.execute(new Runnable() {
            int runs;

            @Override
            public void run() {
                if (runs++ == 0) {
                    second.execute(this);
                    hasMoved.complete(null);
                    x = 1;
                }
            }
        });
        hasMoved.join();
        first.shutdown();
        second.shutdown();
        second.awaitTermination(1, TimeUnit.DAYS);
        assert x == 1;
    }

    // expect: exception
    static void helperLendsItsInterrupt() {
        Thread.currentThread().interrupt();
        assert !ForkJoinTask.adapt(Thread::interrupted).fork().join();
    }

    // expect: exception
    static void latchHasCountsToSpare() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CountDownLatch done = new CountDownLatch(1);
        pool.execute(() -> {
            x = 1;
            done.countDown();
        });
        pool.execute(done::countDown);
        pool.shutdown();
        done.await();
        assert x == 1;
    }

    // expect: exception
    static void additionIsReadEarly() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        AtomicInteger count = new AtomicInteger();
        pool.execute(count::incrementAndGet);
        pool.submit(() -> { count.incrementAndGet(); }).get();
        pool.shutdown();
        assert count.get() == 2;
    }

    // expect: ok
    static void manyTasksAddAndCountDown() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        CountDownLatch done = new CountDownLatch(30);
        AtomicInteger count = new AtomicInteger();
        LongAdder total = new LongAdder();
        for (int i = 0; i < 30; i++) {
            int amount = i;
            pool.execute(() -> {
                count.incrementAndGet();
                total.add(amount);
                done.countDown();
            });
        }
        done.await();
        pool.shutdown();
        assert count.get() == 30 && total.sum() == 435;
    }

    // expect: exception
    static void idsCountWorkers() throws Exception {
        long before = new Thread().getId();
        ExecutorService pool = Executors.newCachedThreadPool();
        pool.submit(() -> 1).get();
        pool.submit(() -> 1).get();
        pool.shutdown();
        assert new Thread().getId() == before + 2;
    }

    // expect: exception
    static void initializerSeesItsUsersLock() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<Boolean> free = pool.submit(() -> AsksForLock.wasHeld);
        pool.submit(() -> {
            synchronized (Strands.class) {
                return AsksForLock.wasHeld;
            }
        }).get();
        pool.shutdown();
        assert !free.get();
    }

    // expect: deadlock
    static void workersJoinWhatTheyExecute() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Callable<Integer> waiter = () -> {
            ForkJoinTask<Integer> part = ForkJoinTask.adapt(() -> 1);
            pool.execute((Runnable) part);
            return part.join();
        };
        Future<?> first = pool.submit(waiter);
        pool.submit(waiter).get();
        first.get();
        pool.shutdown();
    }

    // expect: exception
    static void adderIsResetBesideItsSum() throws Exception {
        LongAdder total = new LongAdder();
        total.add(5);
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Future<?> reset = pool.submit(total::reset);
        long seen = total.sum();
        reset.get();
        pool.shutdown();
        assert seen == 0;
    }

    // expect: deadlock
    static void initializerPrintsBesideLockedConsole() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Future<Integer> first = pool.submit(() -> Prints.number);
        pool.submit(() -> 1).get();
        pool.submit(() -> {
            synchronized (System.out) {
                return Prints.number;
            }
        }).get();
        first.get();
        pool.shutdown();
    }

    // expect: exception
    static void subclassOfStageRunsBeforeItIsDone() throws Exception {
        AtomicBoolean isWritten = new AtomicBoolean();
        CompletableFuture<Integer> source = new CompletableFuture<>() {
            @Override
            public <T> CompletableFuture<T> newIncompleteFuture() {
                assert isWritten.get();
                return new CompletableFuture<>();
            }
        };
        CountDownLatch begun = new CountDownLatch(1);
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.execute(() -> {
            begun.countDown();
            isWritten.set(true);
            source.complete(1);
        });
        begun.await();
        pool.shutdown();
        source.thenRun(() -> {}).join();
    }

    // expect: exception
    static void resultIsChangedBesideJoin() {
        class One extends RecursiveTask<Integer> {
            @Override
            protected Integer compute() {
                return 1;
            }

            void correct() {
                setRawResult(2);
            }
        }
        ForkJoinPool pool = new ForkJoinPool(2);
        One task = new One();
        pool.invoke(task);
        ForkJoinTask<?> correction = pool.submit(task::correct);
        pool.submit(() -> {}).join();
        int seen = task.join();
        correction.join();
        assert seen == 2;
    }
}
