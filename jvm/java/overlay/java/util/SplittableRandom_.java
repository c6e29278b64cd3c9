package overlay.java.util;

import interleaf.vm.Host;
import overlay.Added;

public class SplittableRandom_ {
    @Added public boolean isUnseeded;

    static {}

    private native void $init$original(long seed);

    private void $init() {
        $init$original(Host.random());
        isUnseeded = true;
    }
}
