// expect: ok
// java: 11
// The wait for the second task has less than a second left, but belongs to a long call.
import java.util.*;
import java.util.concurrent.*;

public class InvokeAllStaysPatient {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Callable<Integer> task = () -> {
            Thread.sleep(100);
            return 1;
        };
        List<Future<Integer>> results = pool.invokeAll(List.of(task, task), 1, TimeUnit.SECONDS);
        pool.shutdown();
        results.get(1).get();
    }
}
