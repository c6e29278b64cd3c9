// expect: exception
// java: 11
// The wait after the first signal has only what is left of the timeout.
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class AwaitNanosUsesUpItsTime {
    static final Lock LOCK = new ReentrantLock();
    static final Condition CHANGED = LOCK.newCondition();
    static boolean isReady;

    static void signalLater(boolean ready) {
        try {
            Thread.sleep(50_000);
        } catch (InterruptedException e) {
            return;
        }
        LOCK.lock();
        isReady = ready;
        CHANGED.signal();
        LOCK.unlock();
    }

    public static void main(String[] args) throws Exception {
        LOCK.lock();
        new Thread(() -> {
            signalLater(false);
            signalLater(true);
        }).start();
        long left = TimeUnit.SECONDS.toNanos(70);
        while (!isReady && left > 0) {
            left = CHANGED.awaitNanos(left);
        }
        assert isReady;
        LOCK.unlock();
    }
}
