// One thread takes a lock again and again, and main wants it once. Argument: fair, barging or spin.
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

public class Contest {
    static boolean served;

    static void compete(Runnable lock, Runnable unlock) {
        new Thread(() -> {
            while (true) {
                lock.run();
                unlock.run();
            }
        }).start();
        lock.run();
        served = true;
        unlock.run();
    }

    public static void main(String[] args) {
        if (args[0].equals("spin")) {
            AtomicBoolean held = new AtomicBoolean();
            compete(() -> { while (held.getAndSet(true)) {} }, () -> held.set(false));
        } else {
            ReentrantLock lock = new ReentrantLock(args[0].equals("fair"));
            compete(lock::lock, lock::unlock);
        }
    }
}
