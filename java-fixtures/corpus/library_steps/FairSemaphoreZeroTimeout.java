// expect: exception
// java: 11
// A waiter has taken its permit but is still in the queue, so a fair attempt gives way to it.
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

public class FairSemaphoreZeroTimeout {
    public static void main(String[] args) throws Exception {
        Semaphore permits = new Semaphore(0, true);
        new Thread(permits::acquireUninterruptibly).start();
        permits.release(2);
        while (permits.availablePermits() != 1) {}
        assert permits.tryAcquire(0, TimeUnit.SECONDS);
    }
}
