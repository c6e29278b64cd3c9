// expect: deadlock
// java: 11
// The worker sees a task in the queue, main removes that, and nobody wakes the worker again.
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class PoolDrainedAfterShutdownHangs {
    static volatile boolean hasBegun, isShut;

    public static void main(String[] args) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ExecutorService pool = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue);
        pool.execute(() -> {
            hasBegun = true;
            while (!isShut) {}
        });
        pool.execute(() -> {});
        while (!hasBegun) {}
        pool.shutdown();
        isShut = true;
        queue.poll();
    }
}
