package interleaf.vm;

/** Acquiring and releasing through a first-in, first-out queue that the machine keeps. */
public final class Queues {
    private Queues() {}

    public static int acquire(Synchronizer sync, boolean shared, long amount, boolean interruptible, long nanos) {
        boolean isAtomic = begin(sync);
        try {
            if (sync.tryAcquire$(shared, amount)) {
                return Vm.DONE;
            }
        } finally {
            end(isAtomic);
        }
        if (nanos == 0) {
            return Vm.TIMED_OUT;
        }
        Vm.enqueue(sync, shared);
        return acquireQueued(sync, shared, amount, interruptible, nanos);
    }

    static int acquireQueued(Synchronizer sync, boolean shared, long amount, boolean interruptible, long nanos) {
        while (true) {
            boolean isAtomic = begin(sync);
            try {
                int wake = Vm.awaitTurn(interruptible, nanos);
                if (wake != Vm.DONE || sync.tryAcquire$(shared, amount)) {
                    Vm.dequeue(wake == Vm.DONE);
                    return wake;
                }
            } catch (Throwable failure) {
                Vm.dequeue(false);
                throw failure;
            } finally {
                end(isAtomic);
            }
        }
    }

    public static boolean release(Synchronizer sync, boolean shared, long amount) {
        boolean isAtomic = begin(sync);
        try {
            boolean isFree = sync.tryRelease$(shared, amount);
            if (isFree) {
                Vm.signalFirst(sync);
            }
            return isFree;
        } finally {
            end(isAtomic);
        }
    }

    private static boolean begin(Synchronizer sync) {
        boolean isAtomic = Vm.isLibrary(sync);
        if (isAtomic) {
            Vm.beginAtomic();
        }
        return isAtomic;
    }

    private static void end(boolean isAtomic) {
        if (isAtomic) {
            Vm.endAtomic();
        }
    }
}
