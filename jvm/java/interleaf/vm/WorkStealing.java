package interleaf.vm;

import java.util.ArrayList;
import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import overlay.java.util.concurrent.ForkJoinPool_;

/**
 * A fork/join pool's scheduler, as a monitor. The library's own has no finite state space: an idle worker
 * draws random numbers and counts up a version stamp for as long as another thread is slow.
 *
 * A worker takes its own newest task, or else steals the oldest of any other thread. A thread that joins
 * runs the task itself if it is still its own to run, and otherwise blocks while a spare worker stands in.
 */
public final class WorkStealing {
    private final ForkJoinPool pool;
    private final TaskQueues tasks = new TaskQueues();
    private final ArrayList<Thread> workers = new ArrayList<>();
    public final String name;
    public final int parallelism;
    public final boolean isAsync;
    /** Workers that have been decided on and have not ended, and those of them with a task, or blocked in one. */
    private int alive;
    private int busy;
    private int blocked;
    private int named;
    private boolean isShutdown;
    private boolean isStopping;

    public WorkStealing(ForkJoinPool pool, String name, int parallelism, boolean isAsync) {
        this.pool = pool;
        this.name = name;
        this.parallelism = parallelism;
        this.isAsync = isAsync;
    }

    /** The scheduler of the current worker's pool, or null in another thread. */
    public static WorkStealing ofWorker() {
        return Vm.self() instanceof ForkJoinWorkerThread ? of(((ForkJoinWorkerThread) Thread.currentThread()).getPool()) : null;
    }

    /** The scheduler to which the current thread forks. */
    public static WorkStealing current() {
        WorkStealing own = ofWorker();
        return own != null ? own : of(ForkJoinPool.commonPool());
    }

    public static WorkStealing of(ForkJoinPool pool) {
        return ((ForkJoinPool_) (Object) pool).scheduler;
    }

    public void push(ForkJoinTask<?> task) {
        boolean needsWorker;
        synchronized (this) {
            if (isShutdown && ofWorker() != this) {
                throw new RejectedExecutionException();
            }
            tasks.push(task);
            needsWorker = signalWork();
        }
        startWorkerIf(needsWorker);
    }

    /** Wakes the idle workers, and says whether the queued tasks call for a new one. */
    private boolean signalWork() {
        notifyAll();
        boolean needsWorker = tasks.count(false) > alive - busy && alive - blocked < parallelism;
        alive += needsWorker ? 1 : 0;
        return needsWorker;
    }

    private void startWorkerIf(boolean isNeeded) {
        Thread worker = isNeeded ? pool.getFactory().newThread(pool) : null;
        if (worker != null) {
            worker.start();
        } else if (isNeeded) {
            retire(false);
        }
    }

    public synchronized int nextWorkerNumber() {
        return ++named;
    }

    /** Waits for the current worker's next task. Null tells it to end. */
    public synchronized ForkJoinTask<?> take(boolean isFirst) {
        if (isFirst) {
            workers.add(Thread.currentThread());
        } else {
            busy--;
        }
        if (busy == 0 && tasks.isEmpty()) {
            notifyAll();
        }
        while (tasks.isEmpty() || busy - blocked >= parallelism) {
            if (isShutdown && busy == 0) {
                return null;
            }
            Waits.waitOn(this, false, Vm.FOREVER);
        }
        busy++;
        return poll();
    }

    /** Notes that a worker ends, and replaces one that failed in a task. */
    public void retire(boolean hasFailed) {
        boolean needsWorker;
        synchronized (this) {
            alive--;
            busy -= hasFailed && workers.contains(Thread.currentThread()) ? 1 : 0;
            notifyAll();
            needsWorker = hasFailed && signalWork();
        }
        startWorkerIf(needsWorker);
    }

    public synchronized ForkJoinTask<?> peekOwn() {
        return tasks.peekOwn(isAsync);
    }

    public synchronized ForkJoinTask<?> pollOwn() {
        return tasks.remove(tasks.peekOwn(isAsync), true);
    }

    public synchronized ForkJoinTask<?> poll() {
        ForkJoinTask<?> own = pollOwn();
        return own != null ? own : tasks.remove(tasks.peekAny(null), false);
    }

    public synchronized boolean unpush(ForkJoinTask<?> task) {
        return tasks.peekOwn(false) == task && tasks.remove(task, true) != null;
    }

    public void run(ForkJoinTask<?> task) {
        Vm.execute(task);
    }

    /** Runs what a thread that waits for `task` may run itself. */
    public void help(ForkJoinTask<?> task, int maxTasks) {
        ForkJoinTask<?> next;
        while (maxTasks-- > 0 && !task.isDone() && (next = pollFor(task)) != null) {
            run(next);
        }
    }

    private synchronized ForkJoinTask<?> pollFor(ForkJoinTask<?> task) {
        if (!(task instanceof CountedCompleter)) {
            return ofWorker() == this ? tasks.remove(task, true) : unpush(task) ? task : null;
        }
        ForkJoinTask<?> own = tasks.peekOwn(false);
        return tasks.remove(TaskQueues.belongs(own, task) ? own : tasks.peekAny(task), false);
    }

    /** Helps with a task, and then waits for it. */
    public static int join(ForkJoinTask<?> task, boolean interruptible, long nanos) {
        current().help(task, Integer.MAX_VALUE);
        if (ofWorker() != null && task.isDone()) {
            return Vm.DONE;
        }
        WorkStealing own = beginBlocking();
        int wake = Vm.awaitCompleted(task, interruptible, nanos);
        endBlocking(own);
        return wake;
    }

    /** Lets a spare worker stand in for the current thread, if that is one. */
    public static WorkStealing beginBlocking() {
        WorkStealing own = ofWorker();
        if (own != null) {
            boolean needsWorker;
            synchronized (own) {
                own.blocked++;
                needsWorker = own.signalWork();
            }
            own.startWorkerIf(needsWorker);
        }
        return own;
    }

    public static void endBlocking(WorkStealing own) {
        if (own != null) {
            synchronized (own) {
                own.blocked--;
            }
        }
    }

    public void shutDown(boolean now) {
        Thread[] interrupted;
        synchronized (this) {
            isShutdown = true;
            isStopping |= now;
            while (now && !tasks.isEmpty()) {
                poll().cancel(false);
            }
            notifyAll();
            interrupted = now ? workers.toArray(new Thread[0]) : new Thread[0];
        }
        for (Thread worker : interrupted) {
            worker.interrupt();
        }
    }

    public synchronized int awaitTermination(long nanos) {
        int wake = Vm.DONE;
        while (!isTerminated() && wake == Vm.DONE) {
            wake = Waits.waitOn(this, true, nanos);
        }
        return isTerminated() ? Vm.DONE : wake;
    }

    /** Runs queued tasks until no other thread has any. */
    public boolean awaitQuiescence(long nanos) {
        while (true) {
            ForkJoinTask<?> next;
            synchronized (this) {
                int own = ofWorker() == this ? 1 : 0;
                while ((next = poll()) == null) {
                    if (busy == own) {
                        notifyAll();
                        return true;
                    }
                    busy -= own;
                    int wake = Waits.waitOn(this, false, nanos);
                    busy += own;
                    if (wake == Vm.TIMED_OUT) {
                        return false;
                    }
                }
            }
            run(next);
        }
    }

    public synchronized boolean isShutdown() { return isShutdown; }
    public synchronized boolean isStopping() { return isStopping; }
    public synchronized boolean isTerminated() { return isShutdown && alive == 0; }
    public synchronized boolean isQuiescent() { return busy == 0 && tasks.isEmpty(); }
    public synchronized int countTasks(boolean ownOnly) { return tasks.count(ownOnly); }
    public synchronized int countWorkers() { return alive; }
    public synchronized int countBusy(boolean unblockedOnly) { return unblockedOnly ? busy - blocked : busy; }
}
