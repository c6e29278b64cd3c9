package overlay.java.lang;

import interleaf.vm.Hooks;
import interleaf.vm.Lifecycle;
import interleaf.vm.Vm;
import overlay.Added;
import overlay.Only;

/** Main's group keeps no list of its threads, whose order would split states. Up to JDK 17, the others keep the JDK's. */
public class ThreadGroup_ {
    private String name;
    private int maxPriority;
    @Added private boolean isMain;

    @Added public static ThreadGroup mainGroup() {
        ThreadGroup_ system = Vm.allocate(ThreadGroup_.class);
        system.name = "system";
        system.maxPriority = Thread.MAX_PRIORITY;
        ThreadGroup main = new ThreadGroup((ThreadGroup) (Object) system, new String("main"));
        ((ThreadGroup_) (Object) main).isMain = true;
        return main;
    }

    @Added private boolean keepsList$() {
        return !isMain && Vm.jdkRelease() <= Thread_.LAST_WITH_GROUPS;
    }

    @Only(to = 17) private native void addUnstarted$original();
    @Only(to = 17) native void add(Thread thread);
    @Only(to = 17) native void threadTerminated(Thread thread);

    @Only(to = 17) void addUnstarted() {
        if (!isMain) {
            addUnstarted$original();
        }
    }

    @Added void gain(Thread started) {
        if (keepsList$() && ((Thread_) (Object) started).number == 0) {
            add(started);
        }
    }

    @Added void loseCurrentThread() {
        if (keepsList$()) {
            threadTerminated(Thread.currentThread());
        }
    }

    private native int activeCount$original();
    private native int enumerate$original(Thread[] list, boolean recurse);

    public int activeCount() {
        return isListedWhole$() ? activeCount$original() : enumerate(null, true);
    }

    /** The root has main's group below it. */
    @Added private boolean isListedWhole$() {
        return keepsList$() && ((ThreadGroup) (Object) this).getParent() != null;
    }

    public int enumerate(Thread[] list) {
        return enumerate(list, true);
    }

    public int enumerate(Thread[] list, boolean recurse) {
        if (isListedWhole$()) {
            return enumerate$original(list, recurse);
        }
        ThreadGroup self = (ThreadGroup) (Object) this;
        int count = 0;
        for (Thread thread : Hooks.liveThreads()) {
            ThreadGroup group = thread.getThreadGroup();
            boolean isMember = group == self || recurse && self.parentOf(group);
            if (isMember && (list == null || count < list.length)) {
                if (list != null) {
                    list[count] = thread;
                }
                count++;
            }
        }
        return count;
    }

    /** Frameworks call this for a failure that they cannot deliver. The original prints it. */
    public void uncaughtException(Thread thread, Throwable failure) {
        ThreadGroup parent = ((ThreadGroup) (Object) this).getParent();
        Thread.UncaughtExceptionHandler next = parent != null ? parent : Thread.getDefaultUncaughtExceptionHandler();
        if (next != null) {
            next.uncaughtException(thread, failure);
        } else {
            Lifecycle.report(failure);
        }
    }

    private native void interrupt$original();

    public void interrupt() {
        if (isListedWhole$()) {
            interrupt$original();
            return;
        }
        for (Thread thread : Hooks.liveThreads()) {
            if (((ThreadGroup) (Object) this).parentOf(thread.getThreadGroup())) {
                thread.interrupt();
            }
        }
    }
}
