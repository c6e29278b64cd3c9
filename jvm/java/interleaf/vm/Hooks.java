package interleaf.vm;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import overlay.java.lang.Thread_;

/** Shutdown hooks, and the thread that runs them when the last of the program's threads has ended. */
public final class Hooks extends Thread {
    /** Up to this release, a hook that cannot be started ends the shutdown. */
    private static final int LAST_THAT_GIVES_UP = 18;

    private static final List<Thread> HOOKS = new ArrayList<>();
    private static boolean isWatching;
    private static boolean isShuttingDown;
    private static volatile boolean hasOutlivedMain;

    private Hooks() {
        super(null, null, "DestroyJavaVM", 0, false);
    }

    @Override
    public void run() {
        Vm.awaitOthers();
        hasOutlivedMain = true;
        exit();
    }

    /** Whether it is main, and has ended before the hooks began. */
    public static boolean haveOutlived(Thread thread) {
        return ((Thread_) (Object) thread).number == 1 && hasOutlivedMain;
    }

    /** The JDK's own hooks run only beside the program's, since nothing else could see what they do. */
    public static synchronized void add(Thread hook, boolean isPrograms) {
        if (isPrograms) {
            Vm.mayOutlive();
        }
        checkRunning();
        if (hook.isAlive()) {
            throw new IllegalArgumentException("Hook already running");
        }
        if (HOOKS.contains(hook)) {
            throw new IllegalArgumentException("Hook previously registered");
        }
        HOOKS.add(hook);
        if (isPrograms) {
            watch();
        }
    }

    /** From now on, daemons can run for a while after the last other thread has ended. */
    public static synchronized void watch() {
        if (!isWatching) {
            isWatching = true;
            Thread watcher = new Hooks();
            watcher.setDaemon(false);
            if (Host.isBeforeSearch()) {
                Thread_.waitingWatcher = watcher;
            } else {
                watcher.start();
            }
        }
    }

    public static synchronized boolean remove(Thread hook) {
        checkRunning();
        return HOOKS.remove(Objects.requireNonNull(hook));
    }

    /** As a JVM lists them, without virtual ones. The thread that ends it is there only once main has ended, but then always. */
    public static List<Thread> liveThreads() {
        List<Thread> threads = new ArrayList<>();
        boolean hasMain = false;
        for (Thread thread : Vm.liveThreads()) {
            hasMain |= ((Thread_) (Object) thread).number == 1;
            if (!(thread instanceof Hooks || Vm.isVirtual(thread))) {
                threads.add(thread);
            }
        }
        if (!hasMain) {
            threads.add(Unstarted.DESTROYER);
        }
        return threads;
    }

    private static final class Unstarted {
        static final Thread DESTROYER = new Hooks();
    }

    private static void checkRunning() {
        if (isShuttingDown) {
            throw new IllegalStateException("Shutdown in progress");
        }
    }

    private static synchronized Thread[] take() {
        isShuttingDown = true;
        return isWatching ? Orders.byHash(HOOKS.toArray(new Thread[0])) : new Thread[0];
    }

    /** A second caller blocks for good, as on a real JVM: if it is a hook, that is a deadlock. */
    public static void exit() {
        synchronized (HOOKS) {
            Thread[] hooks = take();
            for (Thread hook : hooks) {
                try {
                    hook.start();
                } catch (IllegalThreadStateException startedByHand) {
                    if (Vm.jdkRelease() <= LAST_THAT_GIVES_UP) {
                        Vm.halt();
                    }
                }
            }
            for (Thread hook : hooks) {
                Vm.join(hook, false, Vm.FOREVER);
            }
            Vm.halt();
        }
    }
}
