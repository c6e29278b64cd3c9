// expect: exception
// java: 11
// The other caller may still be terminating the pool.
import java.util.concurrent.*;

public class SecondShutdownReturnsEarly {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        new Thread(pool::shutdown).start();
        pool.shutdown();
        assert pool.isTerminated();
    }
}
