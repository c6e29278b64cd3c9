// expect: ok
// java: 21
// Closing an executor waits for the virtual thread of each task.
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

public class VirtualThreadPerTask {
    public static void main(String[] args) {
        AtomicInteger done = new AtomicInteger();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 3; i++) {
                executor.submit(done::incrementAndGet);
            }
        }
        assert done.get() == 3;
    }
}
