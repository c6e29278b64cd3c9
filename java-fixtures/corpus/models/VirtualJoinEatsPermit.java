// expect: deadlock
// java: 21
// Joining a virtual thread parks, and so uses up the permit that was meant for the later park.
import java.util.concurrent.locks.*;

public class VirtualJoinEatsPermit {
    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Thread.startVirtualThread(() -> {
            LockSupport.unpark(main);
            LockSupport.parkNanos(100_000_000);
        }).join();
        LockSupport.park();
    }
}
