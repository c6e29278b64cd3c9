// expect: ok
// java: 11
// The hook comes after main, so their calls cannot overlap.
import java.util.concurrent.*;

public class HookShutsPoolDownAgain {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            pool.shutdown();
            assert pool.isTerminated();
        }));
        pool.execute(() -> {});
        pool.execute(() -> {});
        pool.shutdown();
    }
}
