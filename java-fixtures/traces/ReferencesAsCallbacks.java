import java.util.*;
import java.util.concurrent.*;

/** Two workers lose an update, and neither runs any method of this class. */
public class ReferencesAsCallbacks {
    public static void main(String[] a) {
        List<Integer> out = new ArrayList<>();
        var x = CompletableFuture.supplyAsync(() -> 1).thenAccept(out::add);
        var y = CompletableFuture.supplyAsync(() -> 2).thenAccept(out::add);
        x.join();
        y.join();
        assert out.size() == 2;
    }
}
