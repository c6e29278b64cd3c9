// expect: exception
// java: 11
// A worker can be held up between two tasks, even if they do nothing that others see.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class SecondFutureAfterFirst {
    static volatile boolean submitted;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Future<?> first = pool.submit(() -> {
            while (!submitted) {}
        });
        Future<Integer> second = pool.submit(() -> 2);
        Future<Integer> third = pool.submit(() -> 3);
        submitted = true;
        second.get();
        boolean isDone = third.isDone();
        first.get();
        pool.shutdown();
        assert isDone;
    }
}
