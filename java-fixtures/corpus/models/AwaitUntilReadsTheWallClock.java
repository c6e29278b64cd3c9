// expect: exception
// java: 11
// The deadline is 10 ms away, however long the program has run.
import java.util.*;
import java.util.concurrent.locks.*;

public class AwaitUntilReadsTheWallClock {
    public static void main(String[] args) throws Exception {
        Thread.sleep(120_000);
        Lock lock = new ReentrantLock();
        Condition ready = lock.newCondition();
        lock.lock();
        new Thread(() -> {
            lock.lock();
            ready.signal();
            lock.unlock();
        }).start();
        boolean isInTime = ready.awaitUntil(new Date(System.currentTimeMillis() + 10));
        lock.unlock();
        assert isInTime;
    }
}
