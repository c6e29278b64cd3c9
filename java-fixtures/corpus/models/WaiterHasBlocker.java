// expect: ok
// java: 11
// A thread that waits for a lock is parked on it, so the loop ends.
import java.util.concurrent.locks.*;

public class WaiterHasBlocker {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock();
        lock.lock();
        Thread waiter = new Thread(lock::lock);
        waiter.start();
        while (LockSupport.getBlocker(waiter) == null) {}
        lock.unlock();
    }
}
