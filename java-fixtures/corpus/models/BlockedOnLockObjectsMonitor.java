// expect: ok
// java: 11
// A thread that needs the monitor of a ReentrantLock object is BLOCKED, as for any other monitor.
import java.util.concurrent.locks.*;

public class BlockedOnLockObjectsMonitor {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Thread other = new Thread(() -> {
            synchronized (lock) {}
        });
        synchronized (lock) {
            other.start();
            Thread.sleep(100);
            assert other.getState() != Thread.State.WAITING;
        }
    }
}
