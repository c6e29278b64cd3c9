// expect: ok
// java: 11
// After a timeout, the time that is left is below zero, so these loops end.
import java.util.concurrent.locks.*;

public class AwaitNanosOvershoots {
    public static void main(String[] args) throws Exception {
        for (boolean isFair : new boolean[] {false, true}) {
            Lock lock = new ReentrantLock(isFair);
            Condition never = lock.newCondition();
            lock.lock();
            for (long left = 1_000_000; left >= 0; ) {
                left = never.awaitNanos(left);
            }
        }
    }
}
