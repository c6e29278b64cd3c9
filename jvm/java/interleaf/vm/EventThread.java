package interleaf.vm;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Swing's event thread, without the windows and the native toolkit that the JDK's own needs. As there, it starts with
 * the first event, keeps the program alive, and ends once it has been idle for a long time.
 */
public final class EventThread extends Thread {
    /** A wait as long as this ends only when nothing else happens. */
    private static final long IDLE_MILLIS = 60_000;

    private static final Queue<Runnable> EVENTS = new ArrayDeque<>();
    private static boolean isRunning;

    private EventThread() {
        super(null, null, "AWT-EventQueue-0", 0, false);
        setDaemon(false);
    }

    public static void post(Runnable event) {
        synchronized (EVENTS) {
            EVENTS.add(event != null ? event : () -> {});
            if (isRunning) {
                EVENTS.notify();
            } else {
                isRunning = true;
                new EventThread().start();
            }
        }
    }

    public static void postAndWait(Runnable event) throws InterruptedException, InvocationTargetException {
        if (isCurrent()) {
            throw new Error("Cannot call invokeAndWait from the event dispatcher thread");
        }
        Awaited awaited = new Awaited(event);
        synchronized (awaited) {
            post(awaited);
            while (!awaited.isDone) {
                awaited.wait();
            }
        }
        if (awaited.failure != null) {
            throw new InvocationTargetException(awaited.failure);
        }
    }

    private static final class Awaited implements Runnable {
        private final Runnable event;
        private Throwable failure;
        private boolean isDone;

        Awaited(Runnable event) {
            this.event = event;
        }

        @Override
        public void run() {
            try {
                event.run();
            } catch (Throwable thrown) {
                failure = thrown;
            }
            synchronized (this) {
                isDone = true;
                notifyAll();
            }
        }
    }

    public static boolean isCurrent() {
        return Vm.self() instanceof EventThread;
    }

    @Override
    public void run() {
        for (Runnable event = next(); event != null; event = next()) {
            try {
                event.run();
            } catch (Throwable failure) {
                Lifecycle.uncaught(failure);
            }
        }
    }

    /** Null when the thread must end. An interrupt ends it too, and another thread takes over. */
    private static Runnable next() {
        synchronized (EVENTS) {
            while (EVENTS.isEmpty() && Waits.waitOn(EVENTS, true, Waits.toNanos(IDLE_MILLIS)) == Vm.DONE) {
                Waits.mayHaveParked();
            }
            isRunning = !EVENTS.isEmpty();
            if (isRunning && Vm.takeInterrupt()) {
                new EventThread().start();
                return null;
            }
            return EVENTS.poll();
        }
    }
}
