package overlay.sun.management;

import interleaf.vm.EmptyBufferPool;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;
import overlay.Added;
import overlay.com.sun.management.internal.GarbageCollectorExtImpl_;

/** There is one collector, which never runs, and one pool for the heap and one for the rest. */
public class MemoryImpl_ {
    @Added private static final long METASPACE_BYTES = 16 << 20;

    static native MemoryPoolMXBean[] getMemoryPools();
    static native MemoryManagerMXBean[] getMemoryManagers();

    private static MemoryPoolMXBean[] getMemoryPools0() {
        return new MemoryPoolMXBean[] {
            ManagementFactoryHelper_.createMemoryPool("G1 Old Gen", true, 0, 0),
            ManagementFactoryHelper_.createMemoryPool("Metaspace", false, 0, -1),
        };
    }

    private static MemoryManagerMXBean[] getMemoryManagers0() {
        return new MemoryManagerMXBean[] {GarbageCollectorExtImpl_.named("G1 Old Generation")};
    }

    private MemoryUsage getMemoryUsage0(boolean isHeap) {
        return usage(isHeap);
    }

    @Added static MemoryUsage usage(boolean isHeap) {
        Runtime runtime = Runtime.getRuntime();
        long total = runtime.totalMemory();
        return isHeap
                ? new MemoryUsage(total, total - runtime.freeMemory(), total, runtime.maxMemory())
                : new MemoryUsage(0, METASPACE_BYTES, METASPACE_BYTES, -1);
    }
}

class ManagementFactoryHelper_ {
    static native MemoryPoolMXBean createMemoryPool(String name, boolean isHeap, long threshold, long collectionThreshold);

    public static List<BufferPoolMXBean> getBufferPoolMXBeans() {
        return List.of(new EmptyBufferPool("direct"), new EmptyBufferPool("mapped"));
    }
}

class MemoryManagerImpl_ {
    private MemoryPoolMXBean[] getMemoryPools0() {
        return new MemoryPoolMXBean[] {MemoryImpl_.getMemoryPools()[0]};
    }
}

class MemoryPoolImpl_ {
    private boolean isHeap;

    private MemoryUsage getUsage0() { return MemoryImpl_.usage(isHeap); }
    private MemoryUsage getPeakUsage0() { return getUsage0(); }
    private MemoryUsage getCollectionUsage0() { return isHeap ? new MemoryUsage(0, 0, 0, getUsage0().getMax()) : null; }
    private MemoryManagerMXBean[] getMemoryManagers0() { return isHeap ? MemoryImpl_.getMemoryManagers() : new MemoryManagerMXBean[0]; }
}
