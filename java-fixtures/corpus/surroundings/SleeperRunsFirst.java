// expect: exception
// java: 11
// Main sleeps for longer than the worker waits, and does so within the step that starts it.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class SleeperRunsFirst {
    public static void main(String[] args) throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(1);
        new Thread(() -> {
            try {
                assert ready.await(1, TimeUnit.SECONDS);
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        }).start();
        for (int i = 0; i < 3; i++) Thread.sleep(500);
        ready.countDown();
    }
}
