package overlay.java.util;

import interleaf.vm.Host;
import interleaf.vm.Vm;
import overlay.Added;

/** Without a seed, a generator has no state: it gives the numbers of the thread that asks. */
public class Random_ {
    @Added private transient boolean isUnseeded;

    private native void $init$original(long seed);
    private native void setSeed$original(long seed);
    private native int next$original(int bits);

    private void $init() {
        $init$original(0);
        isUnseeded = true;
    }

    public void setSeed(long seed) {
        isUnseeded = false;
        setSeed$original(seed);
    }

    private native int nextInt$original(int bound);
    private native boolean nextBoolean$original();

    public int nextInt(int bound) {
        int chosen = isUnseeded ? Vm.smallDraw(bound) : -1;
        return chosen >= 0 ? chosen : nextInt$original(bound);
    }

    public boolean nextBoolean() {
        int chosen = isUnseeded ? Vm.smallDraw(2) : -1;
        return chosen >= 0 ? chosen == 1 : nextBoolean$original();
    }

    protected int next(int bits) {
        return isUnseeded ? Host.random() >>> (32 - bits) : next$original(bits);
    }
}
