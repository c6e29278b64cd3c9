package overlay.java.lang;

import interleaf.vm.Copies;
import interleaf.vm.Vm;
import interleaf.vm.Waits;

public class Object_ {
    @Override
    protected Object clone() throws CloneNotSupportedException {
        return Copies.of(this);
    }

    public void wait_(long millis) throws InterruptedException {
        long nanos = Waits.fromMillis(millis);
        Vm.holds(this);
        Waits.checkInterrupt();
        Waits.succeeded(Waits.waitOn(this, true, nanos));
    }
}
