// expect: exception
// java: 11
// The queue orders what came before the offer, and the later reference adds nothing to the one from the queue.
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

public class EscapedThisThroughQueue {
    static final Queue<EscapedThisThroughQueue> all = new ConcurrentLinkedQueue<>();
    static EscapedThisThroughQueue late;
    final int size;

    EscapedThisThroughQueue() {
        all.offer(this);
        size = 42;
    }

    public static void main(String[] args) {
        new Thread(() -> late = new EscapedThisThroughQueue()).start();
        EscapedThisThroughQueue seen = all.poll();
        assert seen == null || late == null || seen.size == 42;
    }
}
