// expect: exception
// java: 11
// The threads run the same task, but only one has room for the deep recursion.
import java.util.concurrent.atomic.*;

public class TwinsWithUnequalStacks {
    static final AtomicInteger TICKETS = new AtomicInteger();

    static int depth(int calls) {
        return calls == 0 ? 0 : 1 + depth(calls - 1);
    }

    public static void main(String[] args) throws Exception {
        Runnable task = () -> depth(TICKETS.getAndIncrement() * 30_000);
        new Thread(task).start();
        new Thread(null, task, "roomy", 1 << 26).start();
    }
}
