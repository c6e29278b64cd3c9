// expect: exception
// java: 11
// A reader has the lock but is still in the queue, so a fair attempt gives way to it.
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantReadWriteLock;

public class FairReadZeroTimeout {
    public static void main(String[] args) throws Exception {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock(true);
        lock.writeLock().lock();
        new Thread(lock.readLock()::lock).start();
        lock.writeLock().unlock();
        while (lock.getReadLockCount() != 1) {}
        assert lock.readLock().tryLock(0, TimeUnit.SECONDS);
    }
}
