// expect: ok
// java: 11
// Two tasks sleep side by side for a second and a half each, and a daemon ticks. Main waits for two seconds.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class SleepsStayBelowTimeout {
    static void nap(int times) {
        try {
            for (int i = 0; i != times; i = times < 0 ? 0 : i + 1) Thread.sleep(300);
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch done = new CountDownLatch(2);
        Thread ticker = new Thread(() -> nap(-1));
        ticker.setDaemon(true);
        ticker.start();
        for (int i = 0; i < 2; i++) {
            new Thread(() -> {
                nap(5);
                done.countDown();
            }).start();
        }
        assert done.await(2, TimeUnit.SECONDS);
    }
}
