package interleaf.vm;

import java.lang.management.BufferPoolMXBean;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;

/** No buffer lies outside the heap. */
public final class EmptyBufferPool implements BufferPoolMXBean {
    private final String name;

    public EmptyBufferPool(String name) {
        this.name = name;
    }

    @Override
    public ObjectName getObjectName() {
        try {
            return new ObjectName("java.nio:type=BufferPool,name=" + name);
        } catch (MalformedObjectNameException impossible) {
            throw Host.unsupported(impossible.toString());
        }
    }

    @Override public String getName() { return name; }
    @Override public long getCount() { return 0; }
    @Override public long getTotalCapacity() { return 0; }
    @Override public long getMemoryUsed() { return 0; }
}
