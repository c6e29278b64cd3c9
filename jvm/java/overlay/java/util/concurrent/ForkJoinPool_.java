package overlay.java.util.concurrent;

import interleaf.vm.Meta;
import interleaf.vm.PoolWatch;
import interleaf.vm.Vm;
import interleaf.vm.Waits;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import overlay.Added;
import overlay.Only;
import overlay.java.lang.Thread_;

/** A worker begins each scan for tasks at a random queue. Here it is any of those that have tasks. */
public class ForkJoinPool_ {
    /** Earlier releases have a method `scan`, at whose start the queue is picked. */
    @Added private static final int SCANS_INLINE = 23;

    @Only(to = 11) ForkJoinPool$WorkQueue_[] workQueues;
    @Only(from = 17) ForkJoinPool$WorkQueue_[] queues;

    private native boolean createWorker$original();
    private native int getParallelism$original();
    private static native int getCommonPoolParallelism$original();

    private native void shutdown$original();
    private native List<Runnable> shutdownNow$original();
    private native boolean isShutdown$original();
    @Only(to = 17) private native void externalPush$original(ForkJoinTask<?> task);

    public void shutdown() {
        lookInsideIf$(!isMain$() || Vm.hasQueue(this));
        shutdown$original();
    }

    public List<Runnable> shutdownNow() {
        // It cancels the tasks one by one.
        lookInsideIf$(true);
        return shutdownNow$original();
    }

    public boolean isShutdown() {
        lookInsideIf$(!isMain$());
        return isShutdown$original();
    }

    /** These releases can lose a task that is submitted during a shutdown. */
    @Only(to = 17) final void externalPush(ForkJoinTask<?> task) {
        if (!isMain$() && (Object) this != ForkJoinPool.commonPool()) {
            Vm.needQueue(this);
        }
        externalPush$original(task);
    }

    @Added private static boolean isMain$() {
        return ((Thread_) (Object) Vm.self()).number == 1;
    }

    /** A shutdown is one action only while main alone shuts down, asks about that, and submits from outside. */
    @Added private void lookInsideIf$(boolean isRaced) {
        if (isRaced) {
            ((ForkJoinPool) (Object) this).isTerminating();
        }
    }

    @Only(from = 25) private native DelayScheduler$ScheduledForkJoinTask_ scheduleDelayedTask$original(DelayScheduler$ScheduledForkJoinTask_ task);

    @Only(from = 25) final DelayScheduler$ScheduledForkJoinTask_ scheduleDelayedTask(DelayScheduler$ScheduledForkJoinTask_ task) {
        Waits.mayLag();
        return scheduleDelayedTask$original(task);
    }

    @Only(to = 11) private native boolean awaitQuiescence$original(long timeout, TimeUnit unit);
    @Only(from = 17, to = 17) private native int externalHelpQuiescePool$original(long nanos, boolean interruptible);
    @Only(from = 20) private native int externalHelpQuiesce$original(long nanos, boolean interruptible);

    @Only(to = 11) public boolean awaitQuiescence(long timeout, TimeUnit unit) {
        return awaitQuiet$(unit.toNanos(timeout), false) > 0;
    }

    @Only(from = 17, to = 17) final int externalHelpQuiescePool(long nanos, boolean interruptible) {
        return awaitQuiet$(nanos, interruptible);
    }

    @Only(from = 20) private int externalHelpQuiesce(long nanos, boolean interruptible) {
        return awaitQuiet$(nanos, interruptible);
    }

    /** With no time allowed, the JDK's own code runs the queued tasks and looks once. */
    @Added private int helpOnce$(boolean interruptible) {
        if (Vm.jdkRelease() <= 11) {
            return awaitQuiescence$original(-1, TimeUnit.NANOSECONDS) ? 1 : 0;
        }
        return Vm.jdkRelease() <= 17 ? externalHelpQuiescePool$original(-1, interruptible) : externalHelpQuiesce$original(-1, interruptible);
    }

    /** Positive once the pool is quiet, 0 after a timeout, and negative after an interrupt. */
    @Added private int awaitQuiet$(long nanos, boolean interruptible) {
        lookInsideIf$(true);
        long start = System.nanoTime();
        while (true) {
            PoolWatch watch = PoolWatch.begin();
            int outcome = helpOnce$(interruptible);
            long spent = System.nanoTime() - start;
            if (outcome != 0 || spent >= nanos) {
                return outcome;
            } else if (watch.await(interruptible, nanos - spent) == Vm.INTERRUPTED) {
                Thread.interrupted();
                return -1;
            }
        }
    }

    private boolean createWorker() {
        noteSize$(true);
        return createWorker$original();
    }

    public int getParallelism() {
        noteSize$(Meta.isOnClassPath(Vm.callerClass()));
        return getParallelism$original();
    }

    public static int getCommonPoolParallelism() {
        ((ForkJoinPool_) (Object) ForkJoinPool.commonPool()).noteSize$(Meta.isOnClassPath(Vm.callerClass()));
        return getCommonPoolParallelism$original();
    }

    @Added private void noteSize$(boolean matters) {
        if (matters && (Object) this == ForkJoinPool.commonPool()) {
            Vm.useCommonPool();
        }
    }

    /** Stands for a worker's next random number. */
    @Added final int nextSeed$() {
        return Vm.jdkRelease() >= SCANS_INLINE ? firstQueue$() : 0;
    }

    @Added final int firstQueue$() {
        ForkJoinPool$WorkQueue_[] all = queues$();
        int[] filled = new int[all == null ? 0 : all.length];
        int count = 0;
        for (int i = 0; i < filled.length; i++) {
            if (all[i] != null && all[i].queueSize() > 0) {
                filled[count++] = i;
            }
        }
        return count == 0 ? 0 : filled[count == 1 ? 0 : Vm.choose(count)];
    }

    @Added @Only(to = 11) private ForkJoinPool$WorkQueue_[] queues$() { return workQueues; }
    @Added @Only(from = 17) private ForkJoinPool$WorkQueue_[] queues$_() { return queues; }
}

/** Only names the class. */
class DelayScheduler$ScheduledForkJoinTask_ {}

class ForkJoinPool$WorkQueue_ {
    native int queueSize();
}
