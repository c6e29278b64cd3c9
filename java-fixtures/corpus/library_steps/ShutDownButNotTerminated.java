// expect: exception
// java: 11
// A pool without workers is shut down some time before it is terminated.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class ShutDownButNotTerminated {
    public static void main(String[] args) {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        new Thread(pool::shutdown).start();
        if (pool.isShutdown()) {
            assert pool.isTerminated();
        }
    }
}
