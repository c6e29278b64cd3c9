package interleaf.vm.seeded;

import interleaf.vm.QueuedCondition;
import interleaf.vm.Synchronizer;
import interleaf.vm.Vm;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;

/**
 * Drops one call that takes a lock, and the unlock that matches it. That may be in any method, so each
 * thread keeps track of its holds. A condition's methods take the dropped lock for just their call.
 */
public final class Locks {
    private static final ThreadLocal<Hold> HOLDS = new ThreadLocal<>();

    private Locks() {}

    /** The faulty call. */
    public static final class Dropped {
        public static void lock(Lock lock) { tryLock(lock); }
        public static void lockInterruptibly(Lock lock) { tryLock(lock); }
        public static boolean tryLock(Lock lock, long time, TimeUnit unit) { return tryLock(lock); }

        public static boolean tryLock(Lock lock) {
            HOLDS.set(new Hold(lock, false, HOLDS.get()));
            return true;
        }
    }

    /** A thread's dropped holds and the real ones that it took inside them, latest first. */
    private static final class Hold {
        final Lock lock;
        final boolean isReal;
        final Hold earlier;

        Hold(Lock lock, boolean isReal, Hold earlier) {
            this.lock = lock;
            this.isReal = isReal;
            this.earlier = earlier;
        }

        static Hold latestOf(Lock lock) {
            Hold hold = HOLDS.get();
            while (hold != null && hold.lock != lock) {
                hold = hold.earlier;
            }
            return hold;
        }

        Hold without(Hold gone) {
            return this == gone ? earlier : new Hold(lock, isReal, earlier.without(gone));
        }
    }

    private static boolean taken(Lock lock) {
        if (Hold.latestOf(lock) != null) {
            HOLDS.set(new Hold(lock, true, HOLDS.get()));
        }
        return true;
    }

    public static void lock(Lock lock) {
        lock.lock();
        taken(lock);
    }

    public static void lockInterruptibly(Lock lock) throws InterruptedException {
        lock.lockInterruptibly();
        taken(lock);
    }

    public static boolean tryLock(Lock lock) {
        return lock.tryLock() && taken(lock);
    }

    public static boolean tryLock(Lock lock, long time, TimeUnit unit) throws InterruptedException {
        return lock.tryLock(time, unit) && taken(lock);
    }

    public static void unlock(Lock lock) {
        Hold hold = Hold.latestOf(lock);
        if (hold != null) {
            HOLDS.set(HOLDS.get().without(hold));
        }
        if (hold == null || hold.isReal) {
            lock.unlock();
        }
    }

    /** Takes the condition's lock and gives it, or gives null if there is nothing to take. */
    private static Synchronizer borrow(Condition condition) {
        Synchronizer lock = condition instanceof QueuedCondition ? ((QueuedCondition) condition).owner$() : null;
        if (lock == null || lock.isHeld$()) {
            return null;
        }
        lock.enter$(false, 1, false, Vm.FOREVER);
        return lock;
    }

    private static void giveBack(Synchronizer lock) {
        if (lock != null) {
            lock.leave$(false, 1);
        }
    }

    public static void await(Condition condition) throws InterruptedException {
        Synchronizer lock = borrow(condition);
        try { condition.await(); } finally { giveBack(lock); }
    }

    public static void awaitUninterruptibly(Condition condition) {
        Synchronizer lock = borrow(condition);
        try { condition.awaitUninterruptibly(); } finally { giveBack(lock); }
    }

    public static boolean await(Condition condition, long time, TimeUnit unit) throws InterruptedException {
        Synchronizer lock = borrow(condition);
        try { return condition.await(time, unit); } finally { giveBack(lock); }
    }

    public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
        Synchronizer lock = borrow(condition);
        try { return condition.awaitNanos(nanos); } finally { giveBack(lock); }
    }

    public static boolean awaitUntil(Condition condition, Date deadline) throws InterruptedException {
        Synchronizer lock = borrow(condition);
        try { return condition.awaitUntil(deadline); } finally { giveBack(lock); }
    }

    public static void signal(Condition condition) {
        Synchronizer lock = borrow(condition);
        try { condition.signal(); } finally { giveBack(lock); }
    }

    public static void signalAll(Condition condition) {
        Synchronizer lock = borrow(condition);
        try { condition.signalAll(); } finally { giveBack(lock); }
    }
}
