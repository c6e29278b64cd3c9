// expect: deadlock
// java: 11
// Main's task is queued behind a worker that is counted but not yet added, and the shutdown then refuses that worker.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

public class TaskStrandedByShutdown {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = new ThreadPoolExecutor(
                1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new ThreadPoolExecutor.CallerRunsPolicy());
        new Thread(() -> pool.execute(() -> {})).start();
        Future<Integer> answer = pool.submit(() -> 42);
        pool.shutdown();
        answer.get();
    }
}
