package overlay.java.util.concurrent.locks;

import interleaf.vm.Vm;
import interleaf.vm.Waits;
import overlay.Added;
import overlay.Model;
import overlay.java.util.concurrent.Semaphore$FairSync_;
import overlay.java.util.concurrent.Semaphore$NonfairSync_;

/** An unfair semaphore needs no queue while its permits are taken one at a time. */
public abstract class AbstractQueuedSynchronizer_ {
    public native boolean isHeldExclusively();
    public native void acquire(int amount);
    public native boolean release(int amount);
    protected native int tryAcquireShared(int amount);
    @Model private native void acquireShared$original(int amount);
    @Model private native void acquireSharedInterruptibly$original(int amount) throws InterruptedException;
    @Model private native boolean tryAcquireSharedNanos$original(int amount, long nanos) throws InterruptedException;

    @Model @Added private boolean isPlainSemaphore(int permits) {
        if (!((Object) this instanceof Semaphore$NonfairSync_)) {
            return false;
        } else if (permits != 1) {
            // A thread that wants several permits holds up those behind it, even one that tried before it.
            Vm.needQueue(this);
            Vm.interleaveSynchronizers();
        }
        return !Vm.hasQueue(this);
    }

    @Model @Added private int takePermit(boolean interruptible, long nanos) {
        Vm.beginAtomic();
        int wake = Vm.awaitPermit(this, interruptible, nanos);
        if (wake == Vm.DONE) {
            tryAcquireShared(1);
        }
        Vm.endAtomic();
        return wake;
    }

    @Model public void acquireShared(int amount) {
        if (isPlainSemaphore(amount)) {
            takePermit(false, Vm.FOREVER);
        } else {
            acquireShared$original(amount);
        }
    }

    @Model public void acquireSharedInterruptibly(int amount) throws InterruptedException {
        if (isPlainSemaphore(amount)) {
            Waits.checkInterrupt();
            Waits.succeeded(takePermit(true, Vm.FOREVER));
        } else {
            acquireSharedInterruptibly$original(amount);
        }
    }

    @Model public boolean tryAcquireSharedNanos(int amount, long nanos) throws InterruptedException {
        if ((Object) this instanceof Semaphore$FairSync_) {
            // It gives way to a waiter that has its permit, but has yet to leave the queue.
            Vm.interleaveSynchronizers();
        }
        if (!isPlainSemaphore(amount)) {
            return tryAcquireSharedNanos$original(amount, nanos);
        }
        Waits.checkInterrupt();
        return Waits.succeeded(takePermit(true, Math.max(nanos, 0)));
    }
}
