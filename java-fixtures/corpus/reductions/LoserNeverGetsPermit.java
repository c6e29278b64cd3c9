// expect: exception
// java: 11
// options: --search=dfs +search.properties=gov.nasa.jpf.vm.NoUncaughtExceptionsProperty
// In the first executions the waiter never gets the permit. Persistent sets must still know that it wants it.
import java.util.concurrent.Semaphore;

public class LoserNeverGetsPermit {
    static final Semaphore permit = new Semaphore(1);
    static volatile int early;

    static final class Cell {
        volatile int value;
    }

    public static void main(String[] args) {
        new Thread(() -> {
            assert permit.tryAcquire();
            int seen = early;
        }).start();
        new Thread(() -> {
            early = 1;
            permit.acquireUninterruptibly();
        }).start();
        for (int pair = 0; pair < 8; pair++) {
            Cell cell = new Cell();
            new Thread(() -> cell.value++).start();
            new Thread(() -> cell.value--).start();
        }
    }
}
