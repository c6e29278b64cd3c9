// expect: exception
// java: 11
// The task sleeps for three seconds in all, and main waits for two.
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

public class SleepsAddUpToTimeout {
    public static void main(String[] args) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(() -> {
            for (int i = 0; i < 30; i++) Thread.sleep(100);
            return 1;
        });
        new Thread(task).start();
        task.get(2, TimeUnit.SECONDS);
    }
}
