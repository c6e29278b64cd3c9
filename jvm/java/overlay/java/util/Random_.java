package overlay.java.util;

import interleaf.vm.Host;
import java.io.IOException;
import java.io.ObjectOutputStream;
import overlay.Added;

/** Without a seed, a generator has no state: it gives the numbers of the thread that asks. */
public class Random_ {
    @Added public transient boolean isUnseeded;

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

    private native void writeObject$original(ObjectOutputStream stream) throws IOException;

    /** The copy must give the same numbers. */
    private void writeObject(ObjectOutputStream stream) throws IOException {
        if (isUnseeded) {
            isUnseeded = false;
            setSeed$original(Host.random());
        }
        writeObject$original(stream);
    }

    protected int next(int bits) {
        return isUnseeded ? Host.random() >>> (32 - bits) : next$original(bits);
    }
}
