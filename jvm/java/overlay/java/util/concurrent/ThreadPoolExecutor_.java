package overlay.java.util.concurrent;

import interleaf.vm.Vm;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import overlay.Model;

/** A pool's methods are single actions only while its size is fixed and its queue has no bound. */
@Model
public class ThreadPoolExecutor_ {
    private final BlockingQueue<Runnable> workQueue = null;
    private volatile int corePoolSize;
    private volatile int maximumPoolSize;

    private native boolean addWorker$original(Runnable firstTask, boolean isCore);

    private native void processWorkerExit$original(ThreadPoolExecutor$Worker_ worker, boolean hasFailed);

    private boolean addWorker(Runnable firstTask, boolean isCore) {
        boolean isPlain = (Object) getClass() == ThreadPoolExecutor.class
                && corePoolSize == maximumPoolSize
                && workQueue.getClass() == LinkedBlockingQueue.class
                && workQueue.remainingCapacity() > Integer.MAX_VALUE / 2;
        if (!isPlain) {
            Vm.interleavePools();
        }
        return addWorker$original(firstTask, isCore);
    }

    /** Until a failed worker is replaced, a new task can overtake those in the queue. */
    private void processWorkerExit(ThreadPoolExecutor$Worker_ worker, boolean hasFailed) {
        if (hasFailed) {
            Vm.interleavePools();
        }
        processWorkerExit$original(worker, hasFailed);
    }
}

/** Only names the class. */
class ThreadPoolExecutor$Worker_ {}
