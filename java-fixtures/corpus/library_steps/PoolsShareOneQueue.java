// expect: deadlock
// java: 11
// Both workers see the last task, and the one that does not get it waits for ever.
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class PoolsShareOneQueue {
    static final CountDownLatch BUSY = new CountDownLatch(2);
    static volatile boolean areShut;

    static void keepBusy() {
        BUSY.countDown();
        while (!areShut) {}
    }

    public static void main(String[] args) throws Exception {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
        ExecutorService one = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue);
        ExecutorService other = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, queue);
        one.execute(PoolsShareOneQueue::keepBusy);
        other.execute(PoolsShareOneQueue::keepBusy);
        BUSY.await();
        one.execute(() -> {});
        one.shutdown();
        other.shutdown();
        areShut = true;
    }
}
