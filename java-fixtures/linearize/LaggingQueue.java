import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Each part is thread-safe, but the size lags behind the items. */
public class LaggingQueue {
    private final ConcurrentLinkedQueue<Integer> items = new ConcurrentLinkedQueue<>();
    private final AtomicInteger size = new AtomicInteger();

    public void add(int item) {
        items.add(item);
        size.incrementAndGet();
    }

    public Integer poll() {
        Integer item = items.poll();
        if (item != null) {
            size.decrementAndGet();
        }
        return item;
    }

    public int size() {
        return size.get();
    }
}
