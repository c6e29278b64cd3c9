package interleaf.vm;

import java.util.concurrent.ForkJoinWorkerThread;
import overlay.java.util.concurrent.locks.ReentrantLock$NonfairSync_;

/**
 * An unfair `ReentrantLock` is plain for as long as the program cannot tell that it has a queue. The machine
 * then keeps its owner and its count, as a monitor's, and the queues of its conditions.
 */
public final class PlainLocks {
    /** Later releases leave an interrupt pending if it comes while `await` takes the lock again. */
    private static final int LAST_TO_MERGE_INTERRUPTS = 13;

    private PlainLocks() {}

    public static boolean isPlain(Object sync) {
        return sync instanceof ReentrantLock$NonfairSync_ && !Vm.hasQueue(sync);
    }

    /** A fork/join pool may make up for a worker that waits on a condition. */
    public static boolean isPlainToAwait(Object sync) {
        if (Vm.self() instanceof ForkJoinWorkerThread) {
            Vm.needQueue(sync);
        }
        return isPlain(sync);
    }

    public static boolean lockInterruptibly(Object sync, long nanos) throws InterruptedException {
        Waits.checkInterrupt();
        return Waits.succeeded(Vm.lock(sync, 1, true, nanos));
    }

    /** An interrupt that ends the wait is taken. */
    public static int await(Object condition, Object sync, boolean interruptible, long nanos) {
        int holds = Vm.holds(sync);
        Vm.joinCondition(condition);
        Vm.unlock(sync, holds);
        int wake = Vm.awaitNotice(sync, interruptible, nanos);
        boolean takesFirst = Vm.jdkRelease() > LAST_TO_MERGE_INTERRUPTS;
        if (wake == Vm.INTERRUPTED && takesFirst) {
            Vm.takeInterrupt();
        }
        Vm.lock(sync, holds, false, Vm.FOREVER);
        if (wake == Vm.INTERRUPTED && !takesFirst) {
            Vm.takeInterrupt();
        }
        return wake;
    }

    public static boolean awaitInterruptibly(Object condition, Object sync, long nanos) throws InterruptedException {
        Waits.checkInterrupt();
        int wake = await(condition, sync, true, nanos);
        if (wake == Vm.INTERRUPTED) {
            throw new InterruptedException();
        }
        return wake == Vm.DONE;
    }

    public static void signal(Object condition, Object sync, boolean all) {
        Vm.holds(sync);
        Vm.signal(condition, all);
    }
}
