// expect: exception
// java: 11
// Each task is in time by itself, but the two together are not.
import java.util.*;
import java.util.concurrent.*;

public class InvokeAllSharesItsTimeout {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Callable<Integer> task = () -> {
            Thread.sleep(2000);
            return 1;
        };
        List<Future<Integer>> results = pool.invokeAll(List.of(task, task), 3, TimeUnit.SECONDS);
        pool.shutdown();
        results.get(1).get();
    }
}
