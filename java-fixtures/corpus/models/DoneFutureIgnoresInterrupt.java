// expect: ok
// java: 11
// Once isDone is true, get throws no InterruptedException, even while the outcome is being set.
import java.util.concurrent.*;

public class DoneFutureIgnoresInterrupt {
    public static void main(String[] args) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> 1);
        new Thread(task).start();
        if (task.isDone()) {
            Thread.currentThread().interrupt();
            task.get();
        }
    }
}
