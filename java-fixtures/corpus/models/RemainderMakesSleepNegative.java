// expect: exception
// java: 11
// The remainder of a negative number is negative, and sometimes more so than the sleep is long.
import java.util.*;

public class RemainderMakesSleepNegative {
    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            try {
                Thread.sleep(50 + new Random().nextInt() % 100);
            } catch (InterruptedException e) {
                return;
            }
        });
        worker.start();
        worker.join();
    }
}
