import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Correct programs, one of which the argument picks. The tests make each kind of fault in this text too. */
public class Scenarios {
    interface Job {
        void run() throws InterruptedException;
    }

    static void together(Job... jobs) throws InterruptedException {
        Thread[] threads = new Thread[jobs.length];
        for (int i = 0; i < jobs.length; i++) {
            Job job = jobs[i];
            threads[i] = new Thread(() -> {
                try {
                    job.run();
                } catch (InterruptedException unexpected) {
                    throw new IllegalStateException(unexpected);
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static class Counters {
        static int byMethod, byBlock;

        static synchronized void addByMethod() { byMethod++; }

        static void addByBlock() {
            synchronized (Counters.class) { byBlock++; }
            synchronized (Scenarios.class) { assert byBlock > 0; }
        }

        static synchronized int needless() { return byMethod; }

        static void run() throws InterruptedException {
            together(Counters::addByMethod, Counters::addByMethod);
            together(Counters::addByBlock, Counters::addByBlock);
            assert needless() == 2 && byBlock == 2;
        }
    }

    static class Buffer {
        int count;

        synchronized void put() throws InterruptedException {
            while (count == 1) wait();
            count++;
            assert count == 1;
            notifyAll(); // Put.
        }

        synchronized void take() {
            while (count == 0) {
                try { wait(); } catch (InterruptedException ignored) { }
            }
            count--;
            assert count == 0;
            notifyAll(); // Taken.
        }

        void run() throws InterruptedException {
            Job producer = () -> { put(); put(); };
            Job consumer = () -> { take(); take(); };
            together(producer, producer, consumer, consumer);
        }
    }

    static class Flag {
        boolean isSet;

        synchronized void set() { isSet = true; wake(); }

        void wake() { notifyAll(); }

        synchronized void await() throws InterruptedException {
            while (!isSet) { wait(); }
        }

        void run() throws InterruptedException {
            together(this::set, this::await);
        }
    }

    static class LockedBuffer {
        final Lock lock = new ReentrantLock();
        final Condition changed = lock.newCondition();
        int count;

        void change(int from, int to) throws InterruptedException {
            lock.lock();
            try {
                while (size() != from) changed.await();
                assert count == from;
                count = to;
                changed.signalAll();
            } finally {
                lock.unlock();
            }
        }

        int size() {
            lock.lock(); // Inner.
            try { return count; } finally { lock.unlock(); }
        }

        void run() throws InterruptedException {
            together(() -> change(0, 1), () -> change(0, 1), () -> change(1, 0), () -> change(1, 0));
        }
    }

    static class LockedFlag {
        final Lock lock = new ReentrantLock();
        final Condition opened = lock.newCondition();
        boolean isOpen;

        void open() {
            lock.lock(); // Setter.
            lock.lock();
            isOpen = true;
            lock.unlock();
            opened.signal();
            lock.unlock(); // Setter.
        }

        void await() throws InterruptedException {
            lock.lock(); // Waiter.
            while (!isOpen) opened.await();
            lock.unlock(); // Waiter.
        }

        void run() throws InterruptedException {
            together(this::open, this::await);
        }
    }

    static class SplitPair {
        final Lock lock = new ReentrantLock();
        int count;

        void enter() { lock.lock(); }

        void add() {
            Runnable leave = lock::unlock;
            enter();
            count++;
            leave.run();
        }

        void run() throws InterruptedException {
            together(this::add, this::add);
            assert count == 2;
        }
    }

    static class Publication {
        volatile boolean isReady;
        volatile int unshared;
        int data;

        void run() throws InterruptedException {
            unshared++;
            together(() -> { data = 1; isReady = true; }, () -> { assert !isReady || data == 1; });
        }
    }

    static class HandOver {
        final CountDownLatch done = new CountDownLatch(1);
        final Semaphore mutex = new Semaphore(1);
        int count;

        void add() throws InterruptedException {
            mutex.acquire();
            try {
                if (count++ == 0) return;
                assert count == 2;
            } finally {
                mutex.release();
            }
        }

        void run() throws InterruptedException {
            together(done::countDown, done::await);
            together(this::add, this::add);
            assert count == 2;
        }
    }

    static class Atomics {
        final AtomicInteger count = new AtomicInteger();
        final AtomicLongArray sums = new AtomicLongArray(2);
        final AtomicBoolean isTaken = new AtomicBoolean();
        final AtomicReference<String> text = new AtomicReference<>("");
        final boolean[] won = new boolean[2];

        void twice(Job job) throws InterruptedException { together(job, job); }

        void claim(int index) { won[index] = isTaken.compareAndSet(false, true); }

        void run() throws InterruptedException {
            twice(count::incrementAndGet);
            twice(() -> sums.getAndAdd(1, 5));
            twice(() -> text.updateAndGet(old -> old.concat("a")));
            together(() -> claim(0), () -> claim(1));
            assert count.getAndDecrement() == 2 && count.get() == 1;
            assert sums.get(1) == 10 && text.get().equals("aa") && won[0] != won[1];
        }
    }

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "Counters": Counters.run(); break;
            case "Buffer": new Buffer().run(); break;
            case "Flag": new Flag().run(); break;
            case "LockedBuffer": new LockedBuffer().run(); break;
            case "LockedFlag": new LockedFlag().run(); break;
            case "SplitPair": new SplitPair().run(); break;
            case "Publication": new Publication().run(); break;
            case "HandOver": new HandOver().run(); break;
            case "Atomics": new Atomics().run(); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }
}
