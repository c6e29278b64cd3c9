// expect: deadlock
// java: 11
// Nothing completes the future. The timer is busy, but not with that.
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

public class FutureBesideTimer {
    public static void main(String[] args) throws Exception {
        Executors.newScheduledThreadPool(1).scheduleAtFixedRate(() -> System.out.println("tick"), 1, 1, TimeUnit.SECONDS);
        new CompletableFuture<Integer>().get();
    }
}
