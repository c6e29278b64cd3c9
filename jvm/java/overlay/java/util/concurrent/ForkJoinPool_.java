package overlay.java.util.concurrent;

import interleaf.vm.Host;
import interleaf.vm.Vm;
import interleaf.vm.Waits;
import interleaf.vm.WorkStealing;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinPool.ForkJoinWorkerThreadFactory;
import java.util.concurrent.ForkJoinPool.ManagedBlocker;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Connects each JDK's pool to {@link WorkStealing}. What would reach the real scheduler is unsupported. */
public abstract class ForkJoinPool_ extends AbstractExecutorService {
    /** Two, so that tasks in the common pool are concurrent with each other. */
    private static final int COMMON_PARALLELISM = 2;

    private static int pools;

    public final WorkStealing scheduler;
    final ForkJoinWorkerThreadFactory factory;
    final Thread.UncaughtExceptionHandler ueh;

    public ForkJoinPool_(int parallelism, ForkJoinWorkerThreadFactory factory, Thread.UncaughtExceptionHandler handler,
            boolean isAsync, int core, int most, int least, Predicate<?> saturate, long keepAlive, TimeUnit unit) {
        if (parallelism <= 0 || parallelism > Short.MAX_VALUE || most < parallelism || keepAlive <= 0) {
            throw new IllegalArgumentException();
        }
        this.factory = Objects.requireNonNull(factory);
        ueh = handler;
        scheduler = new WorkStealing(self(), "ForkJoinPool-" + nextPoolNumber(), parallelism, isAsync);
    }

    private ForkJoinPool_(byte forCommonPoolOnly) {
        factory = ForkJoinPool.defaultForkJoinWorkerThreadFactory;
        ueh = null;
        int parallelism = Integer.getInteger("java.util.concurrent.ForkJoinPool.common.parallelism", COMMON_PARALLELISM);
        scheduler = new WorkStealing(self(), "ForkJoinPool.commonPool", Math.max(parallelism, 1), false);
    }

    private static synchronized int nextPoolNumber() { return ++pools; }
    private ForkJoinPool self() { return (ForkJoinPool) (Object) this; }
    private boolean isCommon() { return self() == ForkJoinPool.commonPool(); }

    final String nextWorkerThreadName() { return scheduler.name + "-worker-" + scheduler.nextWorkerNumber(); }

    /** JDK 11's worker asks its pool to set it up. */
    final ForkJoinPool$WorkQueue_ registerWorker(ForkJoinWorkerThread worker) {
        worker.setDaemon(true);
        worker.setUncaughtExceptionHandler(ueh);
        worker.setName(nextWorkerThreadName());
        return null;
    }

    public <T> ForkJoinTask<T> externalSubmit(ForkJoinTask<T> task) {
        scheduler.push(Objects.requireNonNull(task));
        return task;
    }

    final void externalPush(ForkJoinTask<?> task) { externalSubmit(task); }
    private <T> ForkJoinTask<T> poolSubmit(boolean signals, ForkJoinTask<T> task) { return externalSubmit(task); }

    final void executeEnabledScheduledTask(DelayScheduler$ScheduledForkJoinTask_ task) {
        if (!isCommon()) {
            throw Host.unsupported("scheduling in a ForkJoinPool other than the common one is not supported");
        }
        externalSubmit((ForkJoinTask<?>) (Object) task);
    }

    final void signalWork() { throw Host.unsupported("this use of a ForkJoinPool is not supported"); }
    public int setParallelism(int size) { throw Host.unsupported("ForkJoinPool.setParallelism is not supported"); }
    public long getStealCount() { throw Host.unsupported("ForkJoinPool.getStealCount is not supported"); }
    public long getQueuedTaskCount() { throw Host.unsupported("ForkJoinPool.getQueuedTaskCount is not supported"); }
    public int getQueuedSubmissionCount() { throw Host.unsupported("ForkJoinPool.getQueuedSubmissionCount is not supported"); }
    public boolean hasQueuedSubmissions() { return getQueuedSubmissionCount() > 0; }
    private ForkJoinTask<?> pollScan(boolean submissionsOnly) { return scheduler.poll(); }

    public int getParallelism() { return scheduler.parallelism; }
    public static int getCommonPoolParallelism() { return ForkJoinPool.commonPool().getParallelism(); }
    public boolean getAsyncMode() { return scheduler.isAsync; }
    public int getPoolSize() { return scheduler.countWorkers(); }
    public int getActiveThreadCount() { return scheduler.countBusy(false); }
    public int getRunningThreadCount() { return scheduler.countBusy(true); }
    public boolean isQuiescent() { return scheduler.isQuiescent(); }
    static int getSurplusQueuedTaskCount() { return WorkStealing.ofWorker() == null ? 0 : ForkJoinTask.getQueuedTaskCount(); }
    static boolean poolIsStopping(ForkJoinPool pool) { return pool != null && WorkStealing.of(pool).isStopping(); }
    @Override public boolean isShutdown() { return scheduler.isShutdown(); }
    @Override public boolean isTerminated() { return scheduler.isTerminated(); }
    public boolean isTerminating() { return isShutdown() && isQuiescent() && !isTerminated(); }
    @Override public String toString() { return super.toString() + "[parallelism = " + getParallelism() + "]"; }

    @Override
    public void shutdown() {
        if (!isCommon()) {
            scheduler.shutDown(false);
        }
    }

    @Override
    public List<Runnable> shutdownNow() {
        if (!isCommon()) {
            scheduler.shutDown(true);
        }
        return Collections.emptyList();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        Waits.checkInterrupt();
        if (isCommon()) {
            awaitQuiescence(timeout, unit);
            return false;
        }
        return Waits.succeeded(scheduler.awaitTermination(Math.max(unit.toNanos(timeout), 0)));
    }

    public void close() {
        shutdown();
        boolean wasInterrupted = false;
        while (!isCommon() && scheduler.awaitTermination(Vm.FOREVER) != Vm.DONE) {
            wasInterrupted = Thread.interrupted();
            shutdownNow();
        }
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    public boolean awaitQuiescence(long timeout, TimeUnit unit) {
        return scheduler.awaitQuiescence(Math.max(unit.toNanos(timeout), 0));
    }

    public static void managedBlock(ManagedBlocker blocker) throws InterruptedException {
        if (blocker.isReleasable()) {
            return;
        }
        WorkStealing own = WorkStealing.beginBlocking();
        try {
            while (!blocker.block() && !blocker.isReleasable()) {
                // Blocks again.
            }
        } finally {
            WorkStealing.endBlocking(own);
        }
    }

    /** A spare worker does what the blocked one would have helped with. */
    static void helpAsyncBlocker(Executor executor, ManagedBlocker blocker) {}
}
