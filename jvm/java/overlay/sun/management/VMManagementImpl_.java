package overlay.sun.management;

import interleaf.vm.Hooks;
import interleaf.vm.OwnProcess;
import overlay.java.lang.Thread_;

/** What this leaves out is a constant, and is in the table of natives. */
public class VMManagementImpl_ {
    private static boolean compTimeMonitoringSupport;
    private static boolean threadContentionMonitoringSupport;
    private static boolean currentThreadCpuTimeSupport;
    private static boolean otherThreadCpuTimeSupport;
    private static boolean objectMonitorUsageSupport;
    private static boolean synchronizerUsageSupport;
    private static boolean threadAllocatedMemorySupport;

    private static void initOptionalSupportFields() {
        compTimeMonitoringSupport = threadContentionMonitoringSupport = threadAllocatedMemorySupport = true;
        currentThreadCpuTimeSupport = otherThreadCpuTimeSupport = true;
        objectMonitorUsageSupport = synchronizerUsageSupport = true;
    }

    private static String getVersion0() { return "4.0"; }
    private int getProcessId() { return OwnProcess.ID; }
    public String[] getVmArguments0() { return new String[0]; }
    public long getStartupTime() { return OwnProcess.START_MILLIS; }
    private long getUptime0() { return System.currentTimeMillis() - OwnProcess.START_MILLIS; }
    public String getCompilerName() { return "interleaf"; }
    public int getLiveThreadCount() { return Hooks.liveThreads().size(); }
    public int getPeakThreadCount() { return (int) getTotalThreadCount(); }

    public long getTotalThreadCount() {
        return Hooks.liveThreads().stream().mapToInt(thread -> ((Thread_) (Object) thread).number).max().orElse(1);
    }

    public int getDaemonThreadCount() {
        return (int) Hooks.liveThreads().stream().filter(Thread::isDaemon).count();
    }
}
