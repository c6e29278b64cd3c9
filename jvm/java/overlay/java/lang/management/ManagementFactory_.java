package overlay.java.lang.management;

import interleaf.vm.Unmanaged;
import java.lang.reflect.Proxy;
import javax.management.MBeanServer;

public class ManagementFactory_ {
    static {}

    public static MBeanServer getPlatformMBeanServer() {
        return (MBeanServer) Proxy.newProxyInstance(null, new Class<?>[] {MBeanServer.class}, new Unmanaged());
    }
}
