package interleaf.vm;

/**
 * Lets a thread wait until some fork/join pool gets a task, or has a worker fall idle. The JDK polls for that, and a poll
 * that counts its time never repeats a state.
 */
public final class PoolWatch {
    /** Null unless somebody has begun to watch since the last change. */
    private static volatile PoolWatch current;

    private PoolWatch() {}

    public static synchronized PoolWatch begin() {
        if (current == null) {
            current = new PoolWatch();
        }
        return current;
    }

    public static void announce() {
        if (current != null) {
            synchronized (PoolWatch.class) {
                current = null;
                PoolWatch.class.notifyAll();
            }
        }
    }

    /** Waits for a change since this watch began, and gives how the wait ended. An interrupt is left pending. */
    public int await(boolean interruptible, long nanos) {
        int wake;
        synchronized (PoolWatch.class) {
            wake = current == this ? Waits.waitOn(PoolWatch.class, interruptible, nanos) : Vm.DONE;
        }
        Waits.mayHaveParked();
        return wake;
    }
}
