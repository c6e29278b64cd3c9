package overlay.java.util.concurrent;

import interleaf.vm.Vm;
import interleaf.vm.Waits;
import java.util.concurrent.TimeUnit;
import overlay.Model;

@Model
public class CountDownLatch_ {
    private final CountDownLatch$Sync_ sync = null;

    private native void await$original() throws InterruptedException;
    private native boolean await$original(long timeout, TimeUnit unit) throws InterruptedException;

    public void await() throws InterruptedException {
        Vm.expectOpening(sync, -1);
        if (Vm.hasQueue(sync)) {
            await$original();
        } else {
            Waits.checkInterrupt();
            Waits.succeeded(Vm.awaitOpen(sync, true, Vm.FOREVER));
        }
    }

    public boolean await(long timeout, TimeUnit unit) throws InterruptedException {
        Vm.expectOpening(sync, Waits.nanosOf(timeout, unit));
        if (Vm.hasQueue(sync)) {
            return await$original(timeout, unit);
        }
        long nanos = Waits.nanosOf(timeout, unit);
        Waits.checkInterrupt();
        return Waits.succeeded(Vm.awaitOpen(sync, true, nanos));
    }
}
