package overlay.java.util.concurrent.locks;

import interleaf.vm.Vm;
import interleaf.vm.Waits;
import java.util.concurrent.TimeUnit;
import overlay.Model;

@Model
public class ReentrantReadWriteLock$ReadLock_ {
    private final ReentrantReadWriteLock$Sync_ sync = null;

    private native void lock$original();
    private native void lockInterruptibly$original() throws InterruptedException;
    private native void unlock$original();

    public void lock() {
        if (sync.isPlain()) {
            Vm.share(sync, false);
        } else {
            lock$original();
        }
    }

    public void lockInterruptibly() throws InterruptedException {
        if (sync.isPlain()) {
            Waits.checkInterrupt();
            Waits.succeeded(Vm.share(sync, true));
        } else {
            lockInterruptibly$original();
        }
    }

    private native boolean tryLock$original(long timeout, TimeUnit unit) throws InterruptedException;

    /** A fair one gives way to a reader that has the lock, but has yet to leave the queue. */
    public boolean tryLock(long timeout, TimeUnit unit) throws InterruptedException {
        if (!((Object) sync instanceof ReentrantReadWriteLock$NonfairSync_)) {
            Vm.interleaveSynchronizers();
        }
        return tryLock$original(timeout, unit);
    }

    public void unlock() {
        if (sync.isPlain()) {
            Vm.unshare(sync);
        } else {
            unlock$original();
        }
    }
}
