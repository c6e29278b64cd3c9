package interleaf.vm;

import java.util.concurrent.TimeUnit;

/** What all blocking methods share. */
public final class Waits {
    public static final long LAG_NANOS = 100_000_000;

    private Waits() {}

    /** In one search, the thread may be held up here, so that a deadline which it has just set comes nearer. */
    public static void mayLag() {
        if (Vm.lags()) {
            Vm.sleep(false, LAG_NANOS);
        }
    }

    /** A timeout as Object.wait and Thread.join take it, where zero means none. */
    public static long fromMillis(long millis) {
        return millis == 0 ? Vm.FOREVER : toNanos(millis);
    }

    public static long toNanos(long millis) {
        if (millis < 0) {
            throw new IllegalArgumentException("timeout value is negative");
        }
        return millis > Long.MAX_VALUE / 1_000_000 ? Long.MAX_VALUE : millis * 1_000_000;
    }

    public static long nanosOf(long time, TimeUnit unit) {
        return Math.max(unit.toNanos(time), 0);
    }

    /** The time left until a deadline that the caller took from the wall clock. */
    public static long untilMillis(long deadline) {
        return toNanos(Math.max(deadline - System.currentTimeMillis(), 0));
    }

    public static void checkInterrupt() throws InterruptedException {
        if (Vm.takeInterrupt()) {
            throw new InterruptedException();
        }
    }

    /** Waits on a monitor that this thread holds. An interrupt is left pending. */
    public static int waitOn(Object monitor, boolean interruptible, long nanos) {
        int holds = Vm.holds(monitor);
        Vm.beginWait(monitor);
        int wake = Vm.awaitNotice(monitor, interruptible, nanos);
        Vm.lock(monitor, holds, false, Vm.FOREVER);
        return wake;
    }

    /** For a wait on a monitor that stands for parking. If the program can tell, that may have used up a permit. */
    static void mayHaveParked() {
        if (Vm.parksItself() && Vm.choose(2) == 1) {
            Vm.park(false, 0);
        }
    }

    /** Whether a wait got what it waited for. Throws if it was interrupted. */
    public static boolean succeeded(int wake) throws InterruptedException {
        if (wake == Vm.INTERRUPTED) {
            checkInterrupt();
        }
        return wake == Vm.DONE;
    }
}
