package overlay.java.lang.management;

import interleaf.vm.Vm;
import java.lang.management.LockInfo;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import overlay.Added;

public class ThreadInfo_ {
    private long threadId, blockedTime, waitedTime, lockOwnerId;
    private String threadName;
    private Thread.State threadState;
    private boolean daemon;
    private int priority;
    private StackTraceElement[] stackTrace;
    private MonitorInfo[] lockedMonitors;
    private LockInfo[] lockedSynchronizers;

    /** It names no lock and no frame. */
    @Added public static ThreadInfo of(Thread thread) {
        ThreadInfo_ info = Vm.allocate(ThreadInfo_.class);
        info.threadId = thread.getId();
        info.threadName = thread.getName();
        info.threadState = thread.getState();
        info.daemon = thread.isDaemon();
        info.priority = thread.getPriority();
        info.blockedTime = info.waitedTime = info.lockOwnerId = -1;
        info.stackTrace = new StackTraceElement[0];
        info.lockedMonitors = new MonitorInfo[0];
        info.lockedSynchronizers = new LockInfo[0];
        return (ThreadInfo) (Object) info;
    }
}
