// expect: exception
// java: 11
// A future is done before its worker has left the pool.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class PoolTerminatedAfterPolledFuture {
    static volatile boolean isShut;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        pool.execute(() -> {
            while (!isShut) {}
        });
        Future<Integer> last = pool.submit(() -> 1);
        pool.shutdown();
        isShut = true;
        while (!last.isDone()) {}
        assert pool.isTerminated();
    }
}
