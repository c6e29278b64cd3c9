// expect: deadlock
// java: 11
// jdk: 21
// System.out has a ReentrantLock here, so a contended println parks and uses up the permit.
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class PrintlnEatsPermit {
    public static void main(String[] args) throws Exception {
        Semaphore printing = new Semaphore(0);
        Object slow = new Object() {
            @Override
            public String toString() {
                printing.release();
                LockSupport.parkNanos(200_000_000);
                return "slow";
            }
        };
        new Thread(() -> System.out.printf("%s%n", slow)).start();
        while (!printing.tryAcquire()) {}
        LockSupport.unpark(Thread.currentThread());
        System.out.println("main");
        LockSupport.park();
    }
}
