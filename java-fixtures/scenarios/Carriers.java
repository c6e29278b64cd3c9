import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

// A virtual thread keeps its carrier until it pauses. This needs Java 21.
// Each scenario is an entry method, with its model-labelled verdict above it.
public class Carriers {
    static volatile boolean ready;
    static final CountDownLatch LOADED = new CountDownLatch(1);

    static class Slow {
        static {
            unchecked(LOADED::await);
        }

        static void use() {}
    }

    interface Body {
        void run() throws Exception;
    }

    static void unchecked(Body body) {
        try {
            body.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void runAll(Body... bodies) throws Exception {
        Thread[] threads = new Thread[bodies.length];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i];
            threads[i] = Thread.startVirtualThread(() -> unchecked(body));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static Body poller(Body pause) {
        return () -> {
            while (!ready) {
                pause.run();
            }
        };
    }

    // expect: deadlock
    static void spinnerStarvesSetter() throws Exception {
        runAll(poller(Thread::onSpinWait), () -> ready = true);
    }

    // expect: ok
    static void setterComesFirst() throws Exception {
        runAll(() -> ready = true, poller(Thread::onSpinWait));
    }

    // expect: deadlock
    static void setterSleepsFirst() throws Exception {
        runAll(() -> { Thread.sleep(1); ready = true; }, poller(Thread::onSpinWait));
    }

    // expect: ok
    static void pollerYields() throws Exception {
        runAll(poller(Thread::yield), () -> ready = true);
    }

    // expect: ok
    static void pollerSleeps() throws Exception {
        runAll(poller(() -> Thread.sleep(1)), () -> ready = true);
    }

    // expect: ok
    static void pollerParks() throws Exception {
        runAll(poller(() -> LockSupport.parkNanos(1000)), () -> ready = true);
    }

    // expect: ok
    static void pollerTimesOut() throws Exception {
        runAll(poller(() -> new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS)), () -> ready = true);
    }

    // expect: ok
    static void platformThreadSets() throws Exception {
        new Thread(() -> ready = true).start();
        runAll(poller(Thread::onSpinWait), poller(Thread::onSpinWait));
    }

    static Body spinLocked(AtomicBoolean lock, Body inside) {
        return () -> {
            while (!lock.compareAndSet(false, true)) {}
            inside.run();
            lock.set(false);
        };
    }

    // expect: ok
    static void spinLockAroundWork() throws Exception {
        Body body = spinLocked(new AtomicBoolean(), () -> ready = !ready);
        runAll(body, body);
    }

    // expect: deadlock
    static void spinLockAroundSleep() throws Exception {
        Body body = spinLocked(new AtomicBoolean(), () -> Thread.sleep(1));
        runAll(body, body);
    }

    // expect: deadlock
    static void initializerPins() throws Exception {
        runAll(Slow::use, LOADED::countDown);
    }
}
