package overlay.java.util.concurrent.locks;

import interleaf.vm.PlainLocks;
import interleaf.vm.Vm;
import interleaf.vm.Waits;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import overlay.Added;
import overlay.Model;

@Model
public class AbstractQueuedSynchronizer$ConditionObject_ {
    public final AbstractQueuedSynchronizer_ this$0 = null;

    private native void await$original() throws InterruptedException;
    private native void awaitUninterruptibly$original();
    private native long awaitNanos$original(long nanos) throws InterruptedException;
    private native boolean await$original(long time, TimeUnit unit) throws InterruptedException;
    private native boolean awaitUntil$original(Date deadline) throws InterruptedException;
    private native void signal$original();
    private native void signalAll$original();

    public void await() throws InterruptedException {
        if (PlainLocks.isPlainToAwait(this$0)) {
            PlainLocks.awaitInterruptibly(this, this$0, Vm.FOREVER);
        } else {
            await$original();
        }
    }

    public void awaitUninterruptibly() {
        if (PlainLocks.isPlainToAwait(this$0)) {
            PlainLocks.await(this, this$0, false, Vm.FOREVER);
        } else {
            awaitUninterruptibly$original();
        }
    }

    public long awaitNanos(long nanos) throws InterruptedException {
        long left = PlainLocks.isPlain(this$0) ? measureAwait$(Math.max(nanos, 0)) : awaitNanos$original(nanos);
        Vm.forgetTime();
        if (!Vm.wakesLate(nanos)) {
            return left;
        }
        Vm.sleep(false, Math.max(left, 0) + Waits.LAG_NANOS);
        return -Waits.LAG_NANOS;
    }

    @Added private long measureAwait$(long nanos) throws InterruptedException {
        long start = System.nanoTime();
        PlainLocks.awaitInterruptibly(this, this$0, nanos);
        return nanos - (System.nanoTime() - start);
    }

    public boolean await(long time, TimeUnit unit) throws InterruptedException {
        return PlainLocks.isPlain(this$0)
                ? PlainLocks.awaitInterruptibly(this, this$0, Waits.nanosOf(time, unit))
                : await$original(time, unit);
    }

    public boolean awaitUntil(Date deadline) throws InterruptedException {
        return PlainLocks.isPlain(this$0)
                ? PlainLocks.awaitInterruptibly(this, this$0, Waits.untilMillis(deadline.getTime()))
                : awaitUntil$original(deadline);
    }

    public void signal() {
        if (PlainLocks.isPlain(this$0)) {
            PlainLocks.signal(this, this$0, false);
        } else {
            signal$original();
        }
    }

    public void signalAll() {
        if (PlainLocks.isPlain(this$0)) {
            PlainLocks.signal(this, this$0, true);
        } else {
            signalAll$original();
        }
    }
}
