// expect: exception
// java: 11
// The first task can be due by the time that the second is handed in.
import java.util.concurrent.*;

public class SchedulingTakesTime {
    public static void main(String[] args) throws Exception {
        ScheduledExecutorService loop = Executors.newScheduledThreadPool(1);
        BlockingQueue<String> order = new LinkedBlockingQueue<>();
        loop.execute(() -> {
            loop.schedule(() -> order.add("later"), 2, TimeUnit.MILLISECONDS);
            loop.execute(() -> order.add("now"));
        });
        String first = order.take();
        loop.shutdownNow();
        assert first.equals("now");
    }
}
