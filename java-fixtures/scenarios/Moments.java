import java.io.*;
import java.nio.file.Files;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

// Things that seem to happen at once, or in one order, and on a JVM do not.
// Each scenario is an entry method, with its model-labelled verdict above it.
public class Moments {
    static final int PAGES = 20_000;

    static Thread start(boolean isDaemon, Callable<?> body) {
        Thread thread = new Thread(() -> {
            try {
                body.call();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        });
        thread.setDaemon(isDaemon);
        thread.start();
        return thread;
    }

    static int recurse(int levels) {
        return levels == 0 ? 0 : 1 + recurse(levels - 1);
    }

    static void expectWhole(File file) {
        long length;
        while ((length = file.length()) == 0) {}
        assert length == PAGES;
    }

    // expect: exception
    static void daemonOutlivesMain() {
        Thread main = Thread.currentThread();
        start(true, () -> {
            main.join();
            throw new IllegalStateException();
        });
    }

    // expect: ok
    static void daemonWaitsForMain() {
        Thread main = Thread.currentThread();
        start(true, () -> {
            while (main.isAlive()) {}
            return null;
        });
    }

    // expect: exception
    static void daemonAddsHookTooLate() {
        start(true, () -> {
            Runtime.getRuntime().addShutdownHook(new Thread());
            return null;
        });
    }

    // expect: exception
    static void terminatedAndStillAlive() {
        Thread thread = start(false, () -> null);
        while (thread.getState() != Thread.State.TERMINATED) {}
        assert !thread.isAlive();
    }

    // expect: exception
    static void uncountedAndStillAlive() {
        Thread thread = start(false, () -> null);
        while (Thread.activeCount() > 1) {}
        assert !thread.isAlive();
    }

    // expect: ok
    static void deadIsTerminated() {
        Thread thread = start(false, () -> null);
        while (thread.isAlive()) {}
        assert thread.getState() == Thread.State.TERMINATED && thread.getThreadGroup() == null;
    }

    // expect: exception
    static void firstPropertyIsSetBesideRead() throws Exception {
        Thread setter = start(false, () -> System.setProperty("mode", "fast"));
        String seen = System.getProperty("mode");
        setter.join();
        assert seen == null;
    }

    // expect: exception
    static void inputIsNull() {
        System.setIn(null);
        assert System.in != null;
    }

    // expect: exception
    static void writeIsSeenHalfDone() throws Exception {
        File file = File.createTempFile("half", null);
        start(false, () -> {
            try (OutputStream out = new FileOutputStream(file)) {
                out.write(new byte[PAGES]);
            }
            return null;
        });
        expectWhole(file);
    }

    // expect: exception
    static void copyIsSeenHalfDone() throws Exception {
        File source = File.createTempFile("half", null), copy = new File(source + ".copy");
        Files.write(source.toPath(), new byte[PAGES]);
        start(false, () -> Files.copy(source.toPath(), copy.toPath()));
        expectWhole(copy);
    }

    // expect: exception
    static void smallStackOverflows() {
        new Thread(null, () -> recurse(8_000), "small", 160 << 10).start();
    }

    // expect: ok
    static void usualStackDoesNot() {
        start(false, () -> recurse(8_000));
    }

    // expect: exception
    static void busyWaitBringsDeadlineNearer() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        Semaphore gate = new Semaphore(0);
        BlockingQueue<String> order = new LinkedBlockingQueue<>();
        pool.execute(gate::acquireUninterruptibly);
        pool.schedule(() -> order.add("delayed"), 150, TimeUnit.MILLISECONDS);
        for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; ) {}
        pool.execute(() -> order.add("prompt"));
        gate.release();
        String first = order.take();
        pool.shutdownNow();
        assert first.equals("prompt");
    }

    // expect: exception
    static void submittersHaveQueuesOfTheirOwn() throws Exception {
        ForkJoinPool pool = new ForkJoinPool(2);
        Semaphore busy = new Semaphore(0), gate = new Semaphore(0);
        for (int i = 0; i < 2; i++) {
            pool.execute(() -> {
                busy.release();
                gate.acquireUninterruptibly();
            });
            busy.acquire();
        }
        BlockingQueue<String> order = new LinkedBlockingQueue<>();
        // This takes an id, so that the next thread's is odd, like main's.
        new Thread();
        start(false, () -> pool.submit(() -> order.add("first"))).join();
        pool.execute(() -> order.add("second"));
        gate.release();
        assert order.take().equals("first");
    }

    // expect: deadlock
    static void idleEventThreadUsesUpPermit() throws Exception {
        AtomicReference<Thread> eventThread = new AtomicReference<>();
        java.awt.EventQueue.invokeAndWait(() -> eventThread.set(Thread.currentThread()));
        LockSupport.unpark(eventThread.get());
        java.awt.EventQueue.invokeAndWait(LockSupport::park);
    }

    // expect: exception
    static void waitWithNoTimeGivesUpItsLock() throws Exception {
        Lock lock = new ReentrantReadWriteLock().writeLock();
        AtomicBoolean hasEntered = new AtomicBoolean();
        lock.lock();
        start(true, () -> {
            lock.lock();
            hasEntered.set(true);
            lock.unlock();
            return null;
        });
        lock.newCondition().awaitNanos(0);
        assert !hasEntered.get();
    }

    // expect: exception
    static void exchangesWithNoTimeMeet() throws Exception {
        Exchanger<String> exchanger = new Exchanger<>();
        Callable<?> attempt = () -> {
            try {
                throw new AssertionError(exchanger.exchange("met", 0, TimeUnit.SECONDS));
            } catch (TimeoutException alone) {
                return null;
            }
        };
        start(false, attempt);
        attempt.call();
    }

    // expect: exception
    static void waitEndsLate() throws Exception {
        Lock lock = new ReentrantLock(true);
        lock.lock();
        Thread.sleep(lock.newCondition().awaitNanos(1_000_000) / 1_000_000);
    }

    // expect: ok
    static void delayGoesOnFalling() throws Exception {
        ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
        ScheduledFuture<?> task = pool.schedule(() -> {}, 50, TimeUnit.MILLISECONDS);
        while (task.getDelay(TimeUnit.MILLISECONDS) >= 0) {
            Thread.sleep(20);
        }
        pool.shutdown();
    }

    // expect: ok
    static void namesAreNoLiterals() {
        assert Thread.currentThread().getName() != "main" && System.lineSeparator() != "\n";
        assert System.getProperty("file.separator") != "/" && String.class.getSimpleName() != "String";
        assert System.getProperty("file.separator") == System.getProperty("file.separator");
    }

    // expect: exception
    static void interruptBeatsOpenLatch() throws Exception {
        CountDownLatch gate = new CountDownLatch(1);
        Thread waiter = start(false, () -> {
            gate.await();
            return null;
        });
        Thread.sleep(2_000);
        gate.countDown();
        waiter.interrupt();
    }

    // expect: ok
    static void lateWaitTakesItsTime() throws Exception {
        Lock lock = new ReentrantLock();
        Condition never = lock.newCondition();
        long start = System.nanoTime();
        lock.lock();
        long left = never.awaitNanos(50_000_000);
        assert (System.nanoTime() - start) / 1_000_000 >= 50 - left / 1_000_000;
    }

    // expect: exception
    static void valueChangesAfterMapHasComparedIt() throws Exception {
        ConcurrentMap<String, CopyOnWriteArrayList<Integer>> lists = new ConcurrentHashMap<>();
        CopyOnWriteArrayList<Integer> list = new CopyOnWriteArrayList<>();
        lists.put("key", list);
        AtomicBoolean wasListed = new AtomicBoolean();
        Thread adder = start(false, () -> {
            list.add(1);
            wasListed.set(lists.containsKey("key"));
            return null;
        });
        boolean isRemoved = lists.remove("key", new CopyOnWriteArrayList<>());
        adder.join();
        assert !(isRemoved && wasListed.get());
    }

    // expect: exception
    static void equalLongTimeoutsEndTogether() throws Exception {
        CountDownLatch never = new CountDownLatch(1);
        AtomicInteger count = new AtomicInteger();
        Callable<?> waiter = () -> {
            never.await(1, TimeUnit.HOURS);
            count.set(count.get() + 1);
            return null;
        };
        Thread other = start(false, waiter);
        waiter.call();
        other.join();
        assert count.get() == 2;
    }
}
