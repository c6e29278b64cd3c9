// expect: ok
// java: 11
// A poller's sleeps do not count while the thread that it waits for could run.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class PollerStaysBelowTimeout {
    static volatile boolean done;

    static void nap(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch seen = new CountDownLatch(1);
        new Thread(() -> {
            while (!done) nap(50);
            seen.countDown();
        }).start();
        new Thread(() -> {
            nap(100);
            done = true;
        }).start();
        assert seen.await(1, TimeUnit.SECONDS);
    }
}
