package overlay.java.lang.management;

import interleaf.vm.Unmanaged;
import java.lang.management.RuntimeMXBean;
import javax.management.MBeanServer;

public class ManagementFactory_ {
    static {}

    public static MBeanServer getPlatformMBeanServer() {
        return Unmanaged.as(MBeanServer.class);
    }

    public static RuntimeMXBean getRuntimeMXBean() {
        return Unmanaged.as(RuntimeMXBean.class);
    }
}
