package overlay.java.util.concurrent;

import interleaf.vm.Meta;
import interleaf.vm.Vm;
import interleaf.vm.Waits;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import overlay.Model;

@Model
public class FutureTask_ {
    private static final int NEW = 0;
    private volatile int state;
    private volatile Thread runner;

    private native int awaitDone$original(boolean timed, long nanos) throws InterruptedException;

    private native boolean cancel$original(boolean interrupts);

    private native void run$original();
    private native Object get$original() throws Exception;
    private native Object get$original(long timeout, TimeUnit unit) throws Exception;

    /** Which of two runners wins depends on when each begins, and a subclass can do more as it ends. */
    public void run() {
        if (Vm.hasBegun(this) || (Object) getClass() != FutureTask.class) {
            Vm.interleaveFutures();
        }
        run$original();
    }

    public Object get() throws Exception {
        Vm.expectOutcome(this, -1);
        return get$original();
    }

    public Object get(long timeout, TimeUnit unit) throws Exception {
        Vm.expectOutcome(this, unit == null ? -1 : Waits.nanosOf(timeout, unit));
        return get$original(timeout, unit);
    }

    /** Waiters are woken only after the runner's `interrupt`, which the program can override. */
    public boolean cancel(boolean interrupts) {
        Thread thread = interrupts ? runner : null;
        if (thread != null && Meta.isOnClassPath(thread.getClass())) {
            Vm.needQueue(this);
        }
        return cancel$original(interrupts);
    }

    /** The state, or NEW after a timeout. */
    private int awaitDone(boolean timed, long nanos) throws InterruptedException {
        if (Vm.hasQueue(this)) {
            return awaitDone$original(timed, nanos);
        }
        if (state == NEW) {
            Waits.checkInterrupt();
        }
        int wake = Vm.awaitOutcome(this, true, timed ? Math.max(nanos, 0) : Vm.FOREVER);
        if (wake != Vm.DONE && state != NEW) {
            // isDone already says that it is, so the outcome must be waited for.
            wake = Vm.awaitOutcome(this, false, Vm.FOREVER);
        }
        return Waits.succeeded(wake) ? state : NEW;
    }
}
