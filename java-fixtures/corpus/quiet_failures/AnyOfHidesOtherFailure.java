// expect: exception
// java: 11
// The failed task has nothing to do with the anyOf, and nobody reads its outcome.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class AnyOfHidesOtherFailure {
    public static void main(String[] args) throws Exception {
        CompletableFuture.anyOf(CompletableFuture.completedFuture(1), CompletableFuture.completedFuture(2)).join();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        CompletableFuture.runAsync(() -> {
            throw new IllegalStateException("lost");
        }, pool);
        pool.shutdown();
    }
}
