package interleaf.vm;

import overlay.java.util.concurrent.CyclicBarrier_;

/** One generation of a plain barrier. */
public final class Gate {
    /** How many parties it still waits for. */
    private volatile int state;

    /** This is one action. */
    public static Gate arrive(CyclicBarrier_ barrier, int parties) {
        Gate gate = barrier.gate$;
        if (gate == null) {
            gate = new Gate();
            gate.state = parties;
        }
        barrier.gate$ = --gate.state > 0 ? gate : null;
        return gate;
    }
}
