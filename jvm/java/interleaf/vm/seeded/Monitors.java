package interleaf.vm.seeded;

import java.util.concurrent.TimeUnit;

/** Once a monitor is dropped, each call that needs it holds it for just that call. */
public final class Monitors {
    private Monitors() {}

    public static void wait(Object monitor) throws InterruptedException {
        synchronized (monitor) { monitor.wait(); }
    }

    public static void wait(Object monitor, long millis) throws InterruptedException {
        synchronized (monitor) { monitor.wait(millis); }
    }

    public static void wait(Object monitor, long millis, int nanos) throws InterruptedException {
        synchronized (monitor) { monitor.wait(millis, nanos); }
    }

    public static void timedWait(TimeUnit unit, Object monitor, long time) throws InterruptedException {
        synchronized (monitor) { unit.timedWait(monitor, time); }
    }

    public static void notify(Object monitor) {
        synchronized (monitor) { monitor.notify(); }
    }

    public static void notifyAll(Object monitor) {
        synchronized (monitor) { monitor.notifyAll(); }
    }
}
