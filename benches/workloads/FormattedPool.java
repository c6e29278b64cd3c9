import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

// The start-up of a program that needs a thread pool and String.format.
public class FormattedPool {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        assert pool.submit(() -> String.format("%d %.2f", 1, 0.5)).get().equals("1 0.50");
        pool.shutdown();
    }
}
