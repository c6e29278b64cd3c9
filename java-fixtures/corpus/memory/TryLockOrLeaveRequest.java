// expect: ok
// java: 11
// A ReentrantLock keeps its state in a volatile field, so the worker gets the lock or main sees the
// request.
import java.util.concurrent.locks.ReentrantLock;

public class TryLockOrLeaveRequest {
    static volatile boolean requested;
    static boolean acquired;
    static int visits;

    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        Thread worker = new Thread(() -> {
            visits++;
            requested = true;
            acquired = lock.tryLock();
        });
        worker.start();
        visits++;
        lock.unlock();
        boolean noticed = requested;
        worker.join();
        assert noticed || acquired;
    }
}
