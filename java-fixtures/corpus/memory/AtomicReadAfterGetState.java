// expect: ok
// java: 11
// The worker waits only after its atomic update, and no JVM lets a later volatile read miss that.
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

public class AtomicReadAfterGetState {
    public static void main(String[] args) throws Exception {
        AtomicInteger arrived = new AtomicInteger();
        Semaphore gate = new Semaphore(0);
        Thread worker = new Thread(() -> {
            arrived.incrementAndGet();
            gate.acquireUninterruptibly();
        });
        worker.start();
        while (worker.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        assert arrived.get() == 1;
        gate.release();
    }
}
