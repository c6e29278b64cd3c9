import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;
import static java.util.concurrent.TimeUnit.*;

// The parts of java.util.concurrent that the machine models.
// Each scenario is an entry method, with its model-labelled verdict above it.
public class Toolkit {
    static int x;
    static volatile int v;

    static class Fibonacci extends RecursiveTask<Integer> {
        final int n;

        Fibonacci(int n) {
            this.n = n;
        }

        @Override
        protected Integer compute() {
            if (n < 2) {
                return n;
            }
            Fibonacci left = new Fibonacci(n - 1);
            Fibonacci right = new Fibonacci(n - 2);
            invokeAll(left, right);
            return left.join() + right.join();
        }
    }

    interface Body {
        void run() throws Exception;
    }

    static Thread start(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }

    // expect: ok
    static void recursiveTasks() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        assert pool.invoke(new Fibonacci(3)) == 2;
        pool.shutdown();
        assert pool.awaitTermination(1, MINUTES);
    }

    // expect: ok
    static void failedTask() throws Exception {
        try {
            ForkJoinPool.commonPool().submit(() -> Integer.parseInt("x")).get();
            assert false;
        } catch (ExecutionException e) {
            assert e.getCause() instanceof RuntimeException;
        }
    }

    // expect: exception
    static void parallelUpdatesAreLost() throws Exception {
        IntStream.range(0, 2).parallel().forEach(i -> x++);
        assert x == 2;
    }

    // expect: ok
    static void parallelOrderIsKept() throws Exception {
        assert IntStream.range(0, 3).parallel().boxed().collect(Collectors.toList()).equals(List.of(0, 1, 2));
    }

    // expect: exception
    static void asyncStagesAreConcurrent() throws Exception {
        CompletableFuture.allOf(CompletableFuture.runAsync(() -> x++), CompletableFuture.runAsync(() -> x++)).join();
        assert x == 2;
    }

    // expect: ok
    static void futureTimesOut() throws Exception {
        try {
            new CompletableFuture<Integer>().orTimeout(1, SECONDS).get();
            assert false;
        } catch (ExecutionException e) {
            assert e.getCause() instanceof TimeoutException;
        }
    }

    // expect: ok
    static void scheduledByDeadline() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        pool.schedule(() -> x = x * 10 + 1, 100, MILLISECONDS);
        pool.schedule(() -> x = x * 10 + 2, 150, MILLISECONDS);
        Thread.sleep(200);
        pool.schedule(() -> x = x * 10 + 3, 10, MILLISECONDS).get();
        assert x == 123;
        pool.shutdown();
    }

    // expect: ok
    static void periodicTaskIsFinite() throws Exception {
        ScheduledExecutorService pool = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch twice = new CountDownLatch(2);
        pool.scheduleAtFixedRate(twice::countDown, 0, 100, MILLISECONDS);
        twice.await();
        pool.shutdown();
    }

    // expect: ok
    static void cachedPool() throws Exception {
        ExecutorService pool = Executors.newCachedThreadPool();
        Future<Integer> one = pool.submit(() -> 1);
        assert pool.submit(() -> 2).get() + one.get() == 3;
        pool.shutdown();
        assert pool.awaitTermination(1, MINUTES);
    }

    // expect: ok
    static void completedTasksAreCounted() throws Exception {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(1);
        pool.execute(() -> x++);
        pool.execute(() -> x++);
        pool.shutdown();
        pool.awaitTermination(1, DAYS);
        assert pool.getCompletedTaskCount() == 2 && x == 2;
    }

    // expect: exception
    static void shortTimeoutFires() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> x++);
        pool.shutdown();
        assert pool.awaitTermination(500, MILLISECONDS);
    }

    // expect: ok
    static void shutdownNowInterrupts() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.submit(() -> new SynchronousQueue<>().take());
        pool.shutdownNow();
        assert pool.awaitTermination(1, HOURS);
    }

    // expect: ok
    static void timedWaitsAreFinite() throws Exception {
        SynchronousQueue<Integer> channel = new SynchronousQueue<>(true);
        FutureTask<Integer> taken = new FutureTask<>(channel::take);
        start(taken::run);
        while (!channel.offer(1, 5, MILLISECONDS)) {
            Thread.sleep(1);
        }
        while (!taken.isDone()) {
            Thread.sleep(1);
        }
        assert taken.get(1, SECONDS) == 1;
    }

    // expect: ok
    static void transferQueue() throws Exception {
        LinkedTransferQueue<Integer> queue = new LinkedTransferQueue<>();
        start(() -> queue.transfer(1));
        assert queue.take() == 1;
    }

    // expect: ok
    static void skipList() throws Exception {
        ConcurrentSkipListMap<Integer, Integer> map = new ConcurrentSkipListMap<>();
        Thread other = start(() -> map.put(1, 1));
        map.put(2, 2);
        other.join();
        assert map.size() == 2 && map.firstKey() == 1;
    }

    // expect: deadlock
    static void readLockCannotBeUpgraded() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        lock.readLock().lock();
        lock.writeLock().lock();
    }

    // expect: deadlock
    static void readerQueuesBehindWriter() throws Exception {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        lock.readLock().lock();
        start(() -> {
            lock.writeLock().lock();
            lock.writeLock().unlock();
        });
        start(() -> {
            lock.readLock().lock();
            lock.readLock().unlock();
        }).join();
        lock.readLock().unlock();
    }

    // expect: deadlock
    static void bulkAcquireHoldsUpTheQueue() throws Exception {
        Semaphore permits = new Semaphore(0);
        start(() -> permits.acquire(2));
        start(() -> {
            permits.acquire();
            permits.release(2);
        });
        permits.release();
    }

    // expect: exception
    static void signalledButLate() throws Exception {
        Lock lock = new ReentrantLock();
        Condition ready = lock.newCondition();
        lock.lock();
        start(() -> {
            lock.lock();
            x = 1;
            ready.signal();
            lock.unlock();
        });
        boolean isLate = ready.awaitNanos(1000) <= 0;
        assert !isLate || x == 0;
        lock.unlock();
    }

    // expect: ok
    static void phaserOfThree() throws Exception {
        Phaser phaser = new Phaser(3);
        start(() -> phaser.awaitAdvanceInterruptibly(phaser.arrive()));
        start(phaser::arriveAndAwaitAdvance);
        assert phaser.arriveAndAwaitAdvance() == 1;
    }

    // expect: ok
    static void deadlineLoopEnds() throws Exception {
        start(() -> v = 1);
        long end = System.nanoTime() + 50_000_000;
        while (System.nanoTime() < end) {
            Thread.sleep(10);
        }
    }

    // expect: exception
    static void longTimeoutFiresPastASpinner() throws Exception {
        Thread spinner = new Thread(() -> {
            while (true) {
                v = 1 - v;
            }
        });
        spinner.setDaemon(true);
        spinner.start();
        assert new CountDownLatch(1).await(1, MINUTES);
    }

    // expect: ok
    static void endlessListIsFinite() throws Exception {
        Queue<Integer> items = new LinkedList<>();
        Body turn = () -> {
            while (true) {
                synchronized (items) {
                    if (items.poll() == null) {
                        items.add(1);
                    }
                }
            }
        };
        start(turn);
        turn.run();
    }

    // expect: ok
    static void randomPausesAreFinite() throws Exception {
        start(() -> {
            while (true) {
                Thread.sleep(ThreadLocalRandom.current().nextInt(10, 100));
                v = 1 - v;
            }
        });
    }

    // expect: exception
    static void iterationNoticesChange() throws Exception {
        List<Integer> items = Collections.synchronizedList(new ArrayList<>(List.of(1, 2)));
        start(() -> {
            synchronized (items) {
                items.add(0, items.remove(0));
            }
        });
        for (int item : items) {
            v = item;
        }
    }

    // expect: ok
    static void publisher() throws Exception {
        SubmissionPublisher<Integer> publisher = new SubmissionPublisher<>();
        CompletableFuture<Void> done = publisher.consume(item -> x += item);
        publisher.submit(1);
        publisher.close();
        done.get();
        assert x == 1;
    }
}
