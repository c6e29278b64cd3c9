package overlay.java.util.concurrent;

import interleaf.vm.Synchronizer;
import interleaf.vm.Vm;

abstract class CountDownLatch$Sync_ implements Synchronizer {
    @Override
    public int enter$(boolean shared, long amount, boolean interruptible, long nanos) {
        return Vm.awaitOpen(this, interruptible, nanos);
    }
}
