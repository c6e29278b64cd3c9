package overlay.java.util.concurrent;

import interleaf.vm.Hooks;
import interleaf.vm.Vm;
import java.util.HashSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import overlay.Added;
import overlay.Model;

/** A pool's methods are single actions only while its size is fixed and its queue has no bound. */
public class ThreadPoolExecutor_ {
    private final BlockingQueue<Runnable> workQueue = null;
    private final HashSet<ThreadPoolExecutor$Worker_> workers = null;
    private volatile int corePoolSize;
    private volatile int maximumPoolSize;

    @Model private native boolean addWorker$original(Runnable firstTask, boolean isCore);

    @Model private native void processWorkerExit$original(ThreadPoolExecutor$Worker_ worker, boolean hasFailed);

    @Model private boolean addWorker(Runnable firstTask, boolean isCore) {
        boolean isPlain = (Object) getClass() == ThreadPoolExecutor.class
                && corePoolSize == maximumPoolSize
                && workQueue.getClass() == LinkedBlockingQueue.class
                && workQueue.remainingCapacity() > Integer.MAX_VALUE / 2;
        if (isPlain) {
            ((LinkedBlockingQueue_) (Object) workQueue).serve$(this);
        } else {
            Vm.interleavePools();
        }
        return addWorker$original(firstTask, isCore);
    }

    /** Until a failed worker is replaced, a new task can overtake those in the queue. */
    @Model private void processWorkerExit(ThreadPoolExecutor$Worker_ worker, boolean hasFailed) {
        if (hasFailed) {
            Vm.interleavePools();
        }
        processWorkerExit$original(worker, hasFailed);
    }

    @Model @Added private Thread closer$;

    @Model private native void advanceRunState$original(int state);

    /** A second thread's `shutdown` returns at once while the first is terminating the pool. */
    @Model private void advanceRunState(int state) {
        if (closer$ != null && closer$ != Thread.currentThread() && !Hooks.haveOutlived(closer$)) {
            Vm.interleavePools();
        }
        closer$ = Thread.currentThread();
        advanceRunState$original(state);
    }

    private native void interruptWorkers$original();

    /** A task can tell whether another one is interrupted first. For two, a choice costs less than other hashes. */
    private void interruptWorkers() {
        if (workers.size() == 2) {
            Object[] both = workers.toArray();
            int first = Vm.choose(2);
            ((ThreadPoolExecutor$Worker_) both[first]).interruptIfStarted();
            ((ThreadPoolExecutor$Worker_) both[1 - first]).interruptIfStarted();
            return;
        } else if (workers.size() > 2) {
            Vm.useHashes();
        }
        interruptWorkers$original();
    }
}

class ThreadPoolExecutor$Worker_ {
    native void interruptIfStarted();
}
