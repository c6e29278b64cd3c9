package interleaf.vm;

import java.util.ArrayList;
import java.util.Collection;

/**
 * What the int and the long queued synchronisers share. The `$` keeps these names apart from a subclass's.
 * The library's own hooks run as one action; the program's can be interleaved.
 */
public interface Synchronizer {
    boolean tryAcquire$(boolean shared, long amount);

    boolean tryRelease$(boolean shared, long amount);

    /** What an exclusive holder gives up to wait on a condition. */
    long holds$();

    boolean isHeld$();

    /** Whether it is a primitive lock, which keeps no queue. */
    default boolean isPrimitive$() {
        return false;
    }

    default int enter$(boolean shared, long amount, boolean interruptible, long nanos) {
        return Queues.acquire(this, shared, amount, interruptible, nanos);
    }

    default boolean leave$(boolean shared, long amount) {
        return Queues.release(this, shared, amount);
    }

    default boolean enterInterruptibly$(boolean shared, long amount, long nanos) throws InterruptedException {
        Waits.checkInterrupt();
        return Waits.succeeded(enter$(shared, amount, true, nanos));
    }

    /** Last to first, as the library lists them. */
    default Collection<Thread> queued$(boolean exclusive, boolean shared) {
        ArrayList<Thread> threads = new ArrayList<>();
        for (Thread thread : Vm.queuedThreads(this, exclusive, shared)) {
            if (thread != null) {
                threads.add(0, thread);
            }
        }
        return threads;
    }

    default Thread first$(boolean exclusive, boolean shared) {
        Thread[] threads = Vm.queuedThreads(this, exclusive, shared);
        return threads.length == 0 ? null : threads[0];
    }

    default boolean hasPredecessors$() {
        Thread first = first$(true, true);
        return first != null && first != Thread.currentThread();
    }
}
