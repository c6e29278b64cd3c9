// expect: deadlock
// java: 11
// An execute that overlaps the shutdown puts its task in the queue before it takes it back.
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class TaskQueuedAfterShutdown {
    public static void main(String[] args) {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ExecutorService pool =
                new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue, new ThreadPoolExecutor.DiscardPolicy());
        pool.execute(() -> {});
        new Thread(() -> pool.execute(() -> {})).start();
        pool.shutdown();
        queue.poll();
        Runnable late = queue.poll();
        assert late == null;
    }
}
