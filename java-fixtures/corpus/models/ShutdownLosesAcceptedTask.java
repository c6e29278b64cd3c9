// expect: deadlock
// java: 11
// jdk: 11 17
// execute checks for shutdown before it pushes, so the pool can terminate in between and never run the task.
import java.util.concurrent.*;

public class ShutdownLosesAcceptedTask {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        CountDownLatch ran = new CountDownLatch(1);
        new Thread(pool::shutdown).start();
        try {
            pool.execute(ran::countDown);
        } catch (RejectedExecutionException e) {
            return;
        }
        ran.await();
    }
}
