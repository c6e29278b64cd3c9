// expect: deadlock
// java: 11
// One consumer takes the only pill, and the other waits for ever beside a heartbeat.
import java.util.concurrent.Semaphore;

public class OnePillForTwo {
    static volatile int beat;

    public static void main(String[] args) {
        Semaphore pills = new Semaphore(0);
        for (int i = 0; i < 2; i++) new Thread(() -> pills.acquireUninterruptibly()).start();
        Thread heart = new Thread(() -> {
            while (true) beat = 1 - beat;
        });
        heart.setDaemon(true);
        heart.start();
        pills.release();
    }
}
