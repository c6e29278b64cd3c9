package overlay.java.util.concurrent;

import interleaf.vm.Gate;
import interleaf.vm.Vm;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import overlay.Added;
import overlay.Model;

/** A barrier keeps no order of arrivals for as long as it has no action, and is only awaited and never broken. */
@Model
public class CyclicBarrier_ {
    private final int parties = Integer.valueOf(0);
    private final Runnable barrierCommand = null;
    private final ReentrantLock lock = null;
    @Added private Gate gate$;

    private native int await$original() throws Exception;
    private native int await$original(long timeout, TimeUnit unit) throws Exception;
    private native void reset$original();
    private native int getNumberWaiting$original();

    public int await() throws Exception {
        if (barrierCommand != null || !Vm.hasLibraryActions() || Vm.hasQueue(this)) {
            return await$original();
        }
        // A fork/join worker has another one take its place.
        boolean isPlain = Vm.dropsResult() && !(Vm.self() instanceof ForkJoinWorkerThread) && !Vm.takeInterrupt();
        if (!isPlain || Vm.awaitTrip(arrive$(), true, Vm.FOREVER) != Vm.DONE) {
            Vm.needQueue(this);
        }
        return 0;
    }

    @Added private Gate arrive$() {
        synchronized (lock) {
            Gate gate = gate$ != null ? gate$ : new Gate();
            boolean isLast = ++gate.arrivals == parties;
            gate$ = isLast ? null : gate;
            if (isLast) {
                gate.state = 0;
            }
            return gate;
        }
    }

    public int await(long timeout, TimeUnit unit) throws Exception {
        Vm.needQueue(this);
        return await$original(timeout, unit);
    }

    public void reset() {
        Vm.needQueue(this);
        reset$original();
    }

    public int getNumberWaiting() {
        Vm.needQueue(this);
        return getNumberWaiting$original();
    }
}
