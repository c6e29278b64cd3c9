package overlay.sun.management;

import interleaf.vm.Hooks;
import interleaf.vm.Vm;
import java.lang.management.ThreadInfo;
import overlay.Added;
import overlay.java.lang.management.ThreadInfo_;

/** A thread has used as much of the processor as the virtual clock shows. */
public class ThreadImpl_ {
    private static Thread[] getThreads() {
        return Hooks.liveThreads().toArray(new Thread[0]);
    }

    /** Null unless it is alive. 0 stands for the running thread. */
    @Added private static Thread withId(long id) {
        if (id == 0) {
            return Vm.self();
        }
        return Hooks.liveThreads().stream().filter(thread -> thread.getId() == id).findAny().orElse(null);
    }

    private static void getThreadInfo1(long[] ids, int frames, ThreadInfo[] result) {
        for (int i = 0; i < ids.length; i++) {
            Thread thread = withId(ids[i]);
            result[i] = thread == null ? null : ThreadInfo_.of(thread);
        }
    }

    private static ThreadInfo[] dumpThreads0(long[] ids, boolean withMonitors, boolean withLocks, int frames) {
        long[] wanted = ids != null ? ids : Hooks.liveThreads().stream().mapToLong(Thread::getId).toArray();
        ThreadInfo[] result = new ThreadInfo[wanted.length];
        getThreadInfo1(wanted, frames, result);
        return result;
    }

    private static long getThreadTotalCpuTime0(long id) {
        return withId(id) == null ? -1 : System.nanoTime();
    }

    private static void getThreadTotalCpuTime1(long[] ids, long[] result) {
        for (int i = 0; i < ids.length; i++) {
            result[i] = getThreadTotalCpuTime0(ids[i]);
        }
    }

    private static long getThreadUserCpuTime0(long id) { return getThreadTotalCpuTime0(id); }
    private static void getThreadUserCpuTime1(long[] ids, long[] result) { getThreadTotalCpuTime1(ids, result); }
}
