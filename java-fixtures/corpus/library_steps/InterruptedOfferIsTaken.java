// expect: exception
// java: 11
// An interrupted thread still joins the queue before it gives up, and a poll can meet it there.
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;

public class InterruptedOfferIsTaken {
    public static void main(String[] args) throws Exception {
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        new Thread(() -> {
            Thread.currentThread().interrupt();
            try {
                queue.offer(1, 10, TimeUnit.MILLISECONDS);
            } catch (InterruptedException expected) {
                // It was asked to stop.
            }
        }).start();
        assert queue.poll() == null : "the offer of an interrupted thread was taken";
    }
}
