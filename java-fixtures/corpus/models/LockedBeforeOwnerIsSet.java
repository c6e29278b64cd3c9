// expect: exception
// java: 11
// lock sets the state before the owner, so a locked lock can have no owner yet.
import java.util.concurrent.locks.*;

public class LockedBeforeOwnerIsSet {
    static class OwnedLock extends ReentrantLock {
        Thread owner() {
            return getOwner();
        }
    }

    public static void main(String[] args) {
        OwnedLock lock = new OwnedLock();
        new Thread(lock::lock).start();
        if (lock.isLocked()) {
            lock.owner().getName();
        }
    }
}
