package overlay.java.lang;

import interleaf.vm.Hooks;
import interleaf.vm.Loader;
import interleaf.vm.Vm;
import interleaf.vm.Waits;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import overlay.Added;
import overlay.Only;
import overlay.jdk.internal.vm.ThreadContainer_;
import overlay.sun.nio.ch.Interruptible_;

/** Keeps a thread's status in the machine, the same way on every JDK. */
public class Thread_ {
    @Added private static final int RUNNABLE = 1;
    @Added private static final int TERMINATED = 5;
    /** Up to this release, a group lists its threads, and a thread that ends drops its task. */
    @Added static final int LAST_WITH_GROUPS = 17;
    @Added private static final int FIRST_WITH_RESERVED_IDS = 24;

    /** One more than the machine's index of this thread, once started. */
    @Added public int number;
    @Added(to = 11) volatile boolean interrupted;
    public long tid;
    public int threadLocalRandomProbe;
    /** From the generators that have no seed. */
    @Added long numbersDrawn;
    /** What it has used up in the search that makes choices of draws. */
    @Added public int largeDraws, bitsOfLuck;
    private ClassLoader contextClassLoader;
    @Added(to = 17) ThreadContainer_ container;
    @Added private Object[] scopedValueCache;
    @Only(to = 17) private volatile Interruptible_ blocker;
    @Only(from = 20) Interruptible_ nioBlocker;
    /** The `ForkJoinTask` that it is running. */
    @Added private Object task$;
    /** It has left its group and shows as terminated, but is still alive. */
    @Added private volatile boolean isLeaving;
    /** What the joiners of a virtual thread park on, if the program can tell that they park. */
    @Added private CountDownLatch termination;

    /** The thread of `Hooks`, while main runs alone. Starting it sooner would put all of that work into the search. */
    @Added public static Thread waitingWatcher;

    private native void exit();

    @Only(to = 17) private static native long nextThreadID$original();

    @Only(to = 17) private static long nextThreadID() {
        return skipOwnIds(nextThreadID$original());
    }

    /** After main, a JVM makes up to some dozens of threads for itself. The latest keep two ids back before it. */
    @Added static long skipOwnIds(long serial) {
        return serial > 1 ? serial + 32 : Vm.jdkRelease() >= FIRST_WITH_RESERVED_IDS ? 3 : 1;
    }

    @Added private static void startWatcher() {
        Thread watcher = waitingWatcher;
        if (watcher != null) {
            waitingWatcher = null;
            watcher.start();
        }
    }

    @Added private Thread self() {
        return (Thread) (Object) this;
    }

    public void start() {
        if (!Vm.isVirtual(self()) && Vm.isLockedByProgram(this)) {
            synchronized (this) {
                start0();
            }
        } else {
            start0();
        }
    }

    @Only(from = 20) native void start$original(ThreadContainer_ container);

    /** A container without an owner only groups threads for dumps. */
    @Only(from = 20) void start(ThreadContainer_ container) {
        if (container.owner() == null) {
            start();
        } else {
            start$original(container);
        }
    }

    private void start0() {
        startWatcher();
        if (Vm.isVirtual(self()) && Vm.hasQueue(this)) {
            termination = new CountDownLatch(1);
        }
        if (Vm.jdkRelease() <= LAST_WITH_GROUPS) {
            group$().gain(self());
        }
        Vm.start(self(), self().isDaemon());
    }

    public void run() {
        Runnable task = Vm.task(self());
        if (task != null && !(Vm.jdkRelease() <= LAST_WITH_GROUPS && Vm.self() != self() && isTerminated())) {
            task.run();
        }
    }

    @Only(from = 20) static Object[] scopedValueCache() {
        return ((Thread_) (Object) Thread.currentThread()).scopedValueCache;
    }

    @Only(from = 20) static void setScopedValueCache(Object[] cache) {
        ((Thread_) (Object) Thread.currentThread()).scopedValueCache = cache;
    }

    @Added public void leave() {
        startWatcher();
        if (container != null) {
            exit();
        }
        if (termination != null) {
            termination.countDown();
        }
        if (Vm.jdkRelease() <= LAST_WITH_GROUPS) {
            group$().loseCurrentThread();
        }
        if (Vm.isOutlived()) {
            Hooks.watch();
        }
        if (Vm.endsInSteps()) {
            isLeaving = true;
        }
    }

    @Added private ThreadGroup_ group$() {
        return (ThreadGroup_) (Object) getThreadGroup$original();
    }

    private native void join$original(long millis) throws InterruptedException;

    public final void join(long millis) throws InterruptedException {
        long nanos = Waits.fromMillis(millis);
        if (!Vm.isVirtual(self()) && Vm.isLockedByProgram(this)) {
            join$original(millis);
        } else if (!Vm.isVirtual(self()) || !Vm.hasQueue(this) || !isAlive() || awaitTermination(nanos)) {
            Waits.succeeded(Vm.join(self(), true, nanos));
        }
    }

    @Added private boolean awaitTermination(long nanos) throws InterruptedException {
        return termination.await(nanos == Vm.FOREVER ? Long.MAX_VALUE : nanos, TimeUnit.NANOSECONDS);
    }

    public final boolean isAlive() {
        Vm.askIfAlive(self());
        return Vm.liveness(self()) == RUNNABLE;
    }

    @Added private boolean hasLeft() {
        Vm.askIfLeft(self());
        return Vm.endsInSteps() && isLeaving;
    }

    @Added(to = 17) boolean isTerminated() {
        return Vm.liveness(self()) == TERMINATED;
    }

    private native ThreadGroup getThreadGroup$original();

    private native Thread.UncaughtExceptionHandler getUncaughtExceptionHandler$original();

    public final ThreadGroup getThreadGroup() {
        return isTerminated() || hasLeft() ? null : getThreadGroup$original();
    }

    public Thread.UncaughtExceptionHandler getUncaughtExceptionHandler() {
        return isTerminated() ? null : getUncaughtExceptionHandler$original();
    }

    public Thread.State getState() {
        return threadState();
    }

    @Added(to = 17) Thread.State threadState() {
        int state = Vm.state(self());
        return Thread.State.values()[hasLeft() && state == RUNNABLE ? TERMINATED : state];
    }

    public static void sleep(long millis) throws InterruptedException {
        sleepNanos(Waits.toNanos(millis));
    }

    @Only(from = 20, to = 21) private static void sleep0(long nanos) throws InterruptedException {
        sleepNanos(nanos);
    }

    @Added(to = 21) private static void sleepNanos(long nanos) throws InterruptedException {
        if (Vm.sleep(true, nanos) == Vm.INTERRUPTED) {
            Thread.interrupted();
            throw new InterruptedException("sleep interrupted");
        }
    }

    private native void interrupt$original();

    @Added @Only(to = 17) private boolean isInChannel$() { return blocker != null; }
    @Added @Only(from = 20) private boolean isInChannel$_() { return nioBlocker != null; }

    public void interrupt() {
        Vm.interrupt(self());
        if (isInChannel$()) {
            interrupt$original();
        }
    }

    private void interrupt0() {
        Vm.interrupt(self());
    }

    public boolean isInterrupted() {
        return Vm.isInterrupted(self());
    }

    public static boolean interrupted() {
        return Vm.takeInterrupt();
    }

    /** A JVM may have no frames for another thread. Where that one rests depends on the reductions. */
    public StackTraceElement[] getStackTrace() {
        return self() == Vm.self() ? new Exception().getStackTrace() : new StackTraceElement[0];
    }

    public static Map<Thread, StackTraceElement[]> getAllStackTraces() {
        Map<Thread, StackTraceElement[]> traces = new HashMap<>();
        for (Thread thread : Hooks.liveThreads()) {
            traces.put(thread, thread.getStackTrace());
        }
        return traces;
    }

    /** Null stands for the application's loader, so that threads can be made without it. */
    public ClassLoader getContextClassLoader() {
        ClassLoader loader = contextClassLoader;
        if (Vm.callerClass() == Thread.class) {
            return loader;
        }
        return loader == null ? Loader.APPLICATION : loader == Loader.NONE ? null : loader;
    }

    public void setContextClassLoader(ClassLoader loader) {
        contextClassLoader = loader == null ? Loader.NONE : loader;
    }
}
