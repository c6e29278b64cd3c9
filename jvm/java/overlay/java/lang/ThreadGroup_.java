package overlay.java.lang;

import interleaf.vm.Hooks;
import interleaf.vm.Lifecycle;
import interleaf.vm.Vm;
import overlay.Added;
import overlay.Only;

/** A group keeps no list of its threads, whose order would split states. */
public class ThreadGroup_ {
    private String name;
    private int maxPriority;
    @Added private boolean isMain;

    @Added public static ThreadGroup mainGroup() {
        ThreadGroup_ system = Vm.allocate(ThreadGroup_.class);
        system.name = "system";
        system.maxPriority = Thread.MAX_PRIORITY;
        ThreadGroup main = new ThreadGroup((ThreadGroup) (Object) system, "main");
        ((ThreadGroup_) (Object) main).isMain = true;
        return main;
    }

    @Only(to = 17) void addUnstarted() {}

    /** The last thread to end notifies the group. */
    @Added void lose(Thread_ ended) {
        if (isMain || !Vm.isLockedByProgram(this)) {
            return;
        }
        synchronized (this) {
            ended.hasLeftGroup = true;
            if (enumerate(null, false) == 0) {
                notifyAll();
            }
        }
    }

    public int activeCount() {
        return enumerate(null, true);
    }

    public int enumerate(Thread[] list) {
        return enumerate(list, true);
    }

    public int enumerate(Thread[] list, boolean recurse) {
        ThreadGroup self = (ThreadGroup) (Object) this;
        int count = 0;
        for (Thread thread : Hooks.liveThreads()) {
            ThreadGroup group = thread.getThreadGroup();
            boolean isMember = (group == self || recurse && self.parentOf(group)) && !((Thread_) (Object) thread).hasLeftGroup;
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

    public void interrupt() {
        for (Thread thread : Hooks.liveThreads()) {
            if (((ThreadGroup) (Object) this).parentOf(thread.getThreadGroup())) {
                thread.interrupt();
            }
        }
    }
}
