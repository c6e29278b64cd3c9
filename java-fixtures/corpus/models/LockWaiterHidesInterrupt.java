// expect: exception
// java: 11
// A thread that waits in `lock` clears its interrupt flag until it has the lock.
import java.util.concurrent.locks.ReentrantLock;

public class LockWaiterHidesInterrupt {
    public static void main(String[] args) {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Thread waiter = new Thread(lock::lock);
        waiter.start();
        waiter.interrupt();
        boolean isSeen = waiter.isInterrupted();
        lock.unlock();
        assert isSeen;
    }
}
