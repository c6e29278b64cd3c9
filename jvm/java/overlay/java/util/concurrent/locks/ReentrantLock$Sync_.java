package overlay.java.util.concurrent.locks;

import interleaf.vm.PlainLocks;
import interleaf.vm.Vm;
import overlay.Model;

@Model
abstract class ReentrantLock$Sync_ {
    private native boolean isHeldExclusively$original();
    private native int getHoldCount$original();
    private native Thread getOwner$original();
    private native boolean isLocked$original();

    protected final boolean isHeldExclusively() {
        return PlainLocks.isPlain(this) ? Vm.ownHolds(this) > 0 : isHeldExclusively$original();
    }

    final int getHoldCount() {
        return PlainLocks.isPlain(this) ? Vm.ownHolds(this) : getHoldCount$original();
    }

    final Thread getOwner() {
        Vm.needQueue(this);
        return getOwner$original();
    }

    final boolean isLocked() {
        return PlainLocks.isPlain(this) ? Vm.isLocked(this) : isLocked$original();
    }
}
