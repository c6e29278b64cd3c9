package overlay.java.util.concurrent;

import interleaf.vm.Host;
import interleaf.vm.Vm;
import overlay.Added;
import overlay.java.lang.Thread_;

public class ThreadLocalRandom_ {
    @Added private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    /** Skip lists aside, the library draws on this in loops that wait, and none of them needs it to change. */
    static int nextSecondarySeed() {
        if (Vm.drawsLevel()) {
            return Host.random();
        }
        return (int) (((Thread_) (Object) Thread.currentThread()).tid * GOLDEN_RATIO >>> 32) | 1;
    }

    private native long nextSeed$original();

    /** The thread's sequence. On JDK 11, all threads that never call `current` have the same one. */
    final long nextSeed() {
        if (Vm.jdkRelease() == 11 && ((Thread_) (Object) Thread.currentThread()).threadLocalRandomProbe == 0) {
            return nextSeed$original();
        }
        return Host.random() * GOLDEN_RATIO;
    }

    /** Goes by the thread's id and the set of hashes, since the order in which threads come here would split states. */
    static void localInit() {
        Thread_ thread = (Thread_) (Object) Thread.currentThread();
        long place = thread.tid + (thread.number == 1 ? 0 : Vm.hashSet() * thread.tid / 2);
        thread.threadLocalRandomProbe = (int) place * (int) (GOLDEN_RATIO >>> 32);
    }

    private static native int getProbe$original();

    static int getProbe() {
        Vm.useProbe();
        return getProbe$original();
    }
}
