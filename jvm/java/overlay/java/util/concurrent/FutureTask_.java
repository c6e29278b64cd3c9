package overlay.java.util.concurrent;

import interleaf.vm.Vm;
import interleaf.vm.Waits;

public class FutureTask_ {
    private volatile int state;

    /** The state, or NEW after a timeout. */
    private int awaitDone(boolean timed, long nanos) throws InterruptedException {
        return Waits.succeeded(Vm.awaitOutcome(this, true, timed ? Math.max(nanos, 0) : Vm.FOREVER)) ? state : 0;
    }
}
