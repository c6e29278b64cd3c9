// expect: ok
// java: 11
// The JDK spins through a wait of a microsecond, and time passes as it does.
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class TinyTimeoutsEnd {
    public static void main(String[] args) throws Exception {
        Lock lock = new ReentrantLock(true);
        lock.lock();
        lock.newCondition().awaitNanos(1000);
        assert !new Semaphore(0, true).tryAcquire(1, TimeUnit.MICROSECONDS);
        assert new SynchronousQueue<>().poll(1, TimeUnit.MICROSECONDS) == null;
        assert new SynchronousQueue<>(true).poll(1, TimeUnit.MICROSECONDS) == null;
        assert new LinkedTransferQueue<>().poll(1, TimeUnit.MICROSECONDS) == null;
    }
}
