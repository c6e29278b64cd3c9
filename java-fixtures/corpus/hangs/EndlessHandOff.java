// expect: ok
// java: 11
// A producer hands items to a consumer for ever, and only the queue changes.
import java.util.concurrent.SynchronousQueue;

public class EndlessHandOff {
    static volatile boolean running = true;

    public static void main(String[] args) throws InterruptedException {
        SynchronousQueue<String> queue = new SynchronousQueue<>();
        new Thread(() -> {
            try {
                while (running) System.out.println(queue.take());
            } catch (InterruptedException unexpected) {
                throw new IllegalStateException(unexpected);
            }
        }).start();
        while (running) queue.put("item");
    }
}
