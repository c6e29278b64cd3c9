package overlay.java.util.concurrent.locks;

import interleaf.vm.Vm;

public class LockSupport_ {
    private static native Object getBlocker$original(Thread thread);

    /** It tells that a thread waits, as its state does. */
    public static Object getBlocker(Thread thread) {
        Vm.state(thread);
        return getBlocker$original(thread);
    }
}
