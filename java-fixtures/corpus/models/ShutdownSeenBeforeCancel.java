// expect: exception
// java: 11
// jdk: 11 17 21
// shutdownNow marks the pool as shut down before it cancels the queued tasks.
import java.util.concurrent.*;

public class ShutdownSeenBeforeCancel {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        Semaphore busy = new Semaphore(0);
        pool.execute(() -> {
            busy.release();
            new Semaphore(0).acquireUninterruptibly();
        });
        busy.acquire();
        Future<?> queued = pool.submit(() -> {});
        new Thread(pool::shutdownNow).start();
        if (pool.isShutdown()) {
            assert queued.isCancelled();
        }
    }
}
