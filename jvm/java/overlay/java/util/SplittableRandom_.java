package overlay.java.util;

import interleaf.vm.Host;

public class SplittableRandom_ {
    static {}

    private native void $init$original(long seed);

    private void $init() {
        $init$original(Host.random());
    }
}
