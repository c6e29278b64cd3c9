// expect: deadlock
// java: 11
// The common pool is given one worker, so two tasks that wait for each other never both start.
import java.util.concurrent.*;

public class PropertyBeforeSecondSetup {
    public static void main(String[] args) throws Exception {
        System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
        new Thread(() -> {}).start();
        ForkJoinPool pool = ForkJoinPool.commonPool();
        new Semaphore(2).acquire(2);
        CountDownLatch both = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            pool.submit(() -> {
                both.countDown();
                both.await();
                return null;
            });
        }
        both.await();
    }
}
