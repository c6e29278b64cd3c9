package interleaf.vm;

import java.util.Arrays;
import java.util.Collection;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** What the conditions of the int and the long queued synchronisers share. */
public interface QueuedCondition {
    Synchronizer owner$();

    default int await$(boolean interruptible, long nanos) {
        Synchronizer sync = held$();
        long holds = sync.holds$();
        boolean isPrimitive = sync.isPrimitive$();
        Vm.joinCondition(this, isPrimitive);
        if (!sync.leave$(false, holds)) {
            Vm.dequeue(false);
            throw new IllegalMonitorStateException();
        }
        int wake = nanos == Vm.FOREVER && Vm.jdkRelease() >= 17 && Vm.self().getClass() != Thread.class
                ? Managed.await(isPrimitive ? sync : null, interruptible)
                : Vm.awaitNotice(isPrimitive ? sync : null, interruptible, nanos);
        if (Vm.isInQueue()) {
            Queues.acquireQueued(sync, false, holds, false, Vm.FOREVER);
        } else {
            sync.enter$(false, holds, false, Vm.FOREVER);
        }
        return wake;
    }

    default boolean awaitInterruptibly$(long nanos) throws InterruptedException {
        Waits.checkInterrupt();
        return Waits.succeeded(await$(true, nanos));
    }

    default long awaitNanos$(long nanos) throws InterruptedException {
        return awaitInterruptibly$(Math.max(nanos, 0)) && !Vm.wakesLate(nanos) ? nanos : Math.min(nanos, 0);
    }

    default void signal$(boolean all) {
        Synchronizer sync = held$();
        Vm.signal(this, sync.isPrimitive$() ? null : sync, all);
    }

    default Collection<Thread> waiting$() {
        held$();
        return Arrays.asList(Vm.queuedThreads(this, true, true));
    }

    default Synchronizer held$() {
        Synchronizer sync = owner$();
        if (!sync.isHeld$()) {
            throw new IllegalMonitorStateException();
        }
        return sync;
    }

    /** From JDK 17, a fork/join pool makes up for a worker that waits on a condition. */
    final class Managed implements ForkJoinPool.ManagedBlocker {
        private final Object lock;
        private final boolean interruptible;
        private int wake = -1;

        private Managed(Object lock, boolean interruptible) {
            this.lock = lock;
            this.interruptible = interruptible;
        }

        static int await(Object lock, boolean interruptible) {
            Managed blocker = new Managed(lock, interruptible);
            try {
                if (Thread.currentThread() instanceof ForkJoinWorkerThread) {
                    ForkJoinPool.managedBlock(blocker);
                }
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            } catch (java.util.concurrent.RejectedExecutionException noSpareThread) {
                // It waits without one.
            }
            if (blocker.wake < 0) {
                blocker.block();
            }
            return blocker.wake;
        }

        @Override
        public boolean isReleasable() {
            return Vm.isNotified();
        }

        @Override
        public boolean block() {
            wake = Vm.awaitNotice(lock, interruptible, Vm.FOREVER);
            return true;
        }
    }
}
