// expect: exception
// java: 11
// The periodic task dies in its first run, and cancelling it afterwards reads nothing.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

public class CancelHidesPeriodicFailure {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CountDownLatch ran = new CountDownLatch(1);
        Future<?> ticks = timer.scheduleAtFixedRate(() -> {
            ran.countDown();
            throw new IllegalStateException("lost");
        }, 0, 10, TimeUnit.MILLISECONDS);
        ran.await();
        Thread.sleep(100);
        ticks.cancel(false);
        timer.shutdown();
    }
}
