// expect: ok
// java: 11
// Main waits for a stage that follows a task which works for ever by design.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;

public class AwaitsEndlessStage {
    static volatile int beat;

    public static void main(String[] args) {
        Runnable work = () -> {
            while (true) System.out.println("working");
        };
        CompletableFuture.runAsync(work, Executors.newSingleThreadExecutor()).thenRun(() -> beat++).join();
    }
}
