// expect: exception
// java: 25
// Some of the delay has passed by the time that it is asked for.
import java.util.concurrent.*;

public class ForkJoinDelayShrinks {
    public static void main(String[] args) throws Exception {
        ForkJoinPool pool = new ForkJoinPool(1);
        long minutes = pool.schedule(() -> {}, 1, TimeUnit.HOURS).getDelay(TimeUnit.MINUTES);
        pool.shutdownNow();
        assert minutes == 60;
    }
}
