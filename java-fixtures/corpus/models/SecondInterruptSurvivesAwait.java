// expect: exception
// java: 11
// jdk: 17 21
// An interrupt that comes while await takes the lock again is still pending after InterruptedException.
import java.util.concurrent.locks.*;

public class SecondInterruptSurvivesAwait {
    public static void main(String[] args) throws Exception {
        ReentrantLock lock = new ReentrantLock();
        Condition never = lock.newCondition();
        Thread main = Thread.currentThread();
        lock.lock();
        new Thread(() -> {
            lock.lock();
            main.interrupt();
            try {
                Thread.sleep(100);
            } catch (InterruptedException e) {
                return;
            }
            main.interrupt();
            lock.unlock();
        }).start();
        try {
            never.await();
        } catch (InterruptedException e) {
            assert !Thread.interrupted();
        }
    }
}
