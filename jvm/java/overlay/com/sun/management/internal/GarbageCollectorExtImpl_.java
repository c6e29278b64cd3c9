package overlay.com.sun.management.internal;

import interleaf.vm.Vm;
import java.lang.management.MemoryManagerMXBean;
import overlay.Added;

public class GarbageCollectorExtImpl_ {
    private native void $init$original(String name);

    @Added public static MemoryManagerMXBean named(String name) {
        GarbageCollectorExtImpl_ collector = Vm.allocate(GarbageCollectorExtImpl_.class);
        collector.$init$original(name);
        return (MemoryManagerMXBean) (Object) collector;
    }
}
