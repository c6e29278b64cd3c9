package interleaf.vm.seeded;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicMarkableReference;
import java.util.concurrent.atomic.AtomicStampedReference;
import java.util.concurrent.locks.Condition;

/** Faulty stand-ins for single calls, in a class for each kind of fault. The receiver is the first parameter. */
public final class Calls {
    private Calls() {}

    public static final class WakeOne {
        public static void notifyAll(Object monitor) { monitor.notify(); }
        public static void signalAll(Condition condition) { condition.signal(); }
    }

    public static final class NoWake {
        public static void notify(Object monitor) {}
        public static void notifyAll(Object monitor) {}
        public static void signal(Condition condition) {}
        public static void signalAll(Condition condition) {}
    }

    public static final class NoJoin {
        public static void join(Thread thread) {}
        public static void join(Thread thread, long millis) {}
        public static void join(Thread thread, long millis, int nanos) {}
    }

    public static final class NoCountDown {
        public static void countDown(CountDownLatch latch) {}
    }

    public static final class NoRelease {
        public static void release(Semaphore semaphore) {}
        public static void release(Semaphore semaphore, int permits) {}
    }

    /** The other atomic classes get generated stand-ins. */
    public static final class SplitPair {
        public static <V> boolean compareAndSet(AtomicStampedReference<V> pair, V expected, V value, int expectedStamp, int stamp) {
            int[] found = new int[1];
            boolean matches = pair.get(found) == expected && found[0] == expectedStamp;
            if (matches) {
                pair.set(value, stamp);
            }
            return matches;
        }

        public static <V> boolean compareAndSet(AtomicMarkableReference<V> pair, V expected, V value, boolean expectedMark, boolean mark) {
            boolean[] found = new boolean[1];
            boolean matches = pair.get(found) == expected && found[0] == expectedMark;
            if (matches) {
                pair.set(value, mark);
            }
            return matches;
        }
    }
}
