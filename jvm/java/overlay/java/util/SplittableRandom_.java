package overlay.java.util;

import interleaf.vm.Host;
import java.util.SplittableRandom;
import overlay.Added;

public class SplittableRandom_ {
    @Added public boolean isUnseeded;

    static {}

    private native void $init$original(long seed);

    private void $init() {
        $init$original(Host.random());
        isUnseeded = true;
    }

    private native SplittableRandom split$original();

    public SplittableRandom split() {
        SplittableRandom child = split$original();
        ((SplittableRandom_) (Object) child).isUnseeded = isUnseeded;
        return child;
    }
}
