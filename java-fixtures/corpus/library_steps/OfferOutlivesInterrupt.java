// expect: exception
// java: 11
// The offer has looked for an interrupt before it comes, and adds its item after the poll.
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

public class OfferOutlivesInterrupt {
    static volatile boolean isAdded;

    public static void main(String[] args) throws InterruptedException {
        LinkedBlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Thread producer = new Thread(() -> {
            try {
                isAdded = queue.offer(1, 1, TimeUnit.MINUTES);
            } catch (InterruptedException expected) {
                // It was asked to stop.
            }
        });
        producer.start();
        producer.interrupt();
        Integer last = queue.poll();
        producer.join();
        assert isAdded == (last != null) : "an item came after the queue was drained";
    }
}
