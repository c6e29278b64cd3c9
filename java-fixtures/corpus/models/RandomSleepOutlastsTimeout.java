// expect: exception
// java: 11
// The longest pause is longer than main waits.
import java.util.*;
import java.util.concurrent.*;

public class RandomSleepOutlastsTimeout {
    public static void main(String[] args) throws Exception {
        FutureTask<Void> task = new FutureTask<>(() -> {
            Thread.sleep(new Random().nextInt(3000));
            return null;
        });
        new Thread(task).start();
        task.get(2900, TimeUnit.MILLISECONDS);
    }
}
