package interleaf.vm;

/** One generation of a plain barrier. */
public final class Gate {
    /** It is 0 once the gate is open. */
    public volatile int state = 1;

    public int arrivals;
}
