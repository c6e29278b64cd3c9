package overlay.com.sun.management.internal;

import com.sun.management.VMOption;
import interleaf.vm.Vm;
import java.util.Map;
import java.util.TreeMap;
import overlay.Added;

/** The options that libraries ask for, as HotSpot has them on a machine with a small heap. None can be changed. */
public class Flag_ {
    private native void $init$original(String name, Object value, boolean isWriteable, boolean isExternal, VMOption.Origin origin);

    @Added private static Map<String, Object> options() {
        Map<String, Object> options = new TreeMap<>();
        for (String name : "UseCompressedOops UseCompressedClassPointers UseG1GC CompactStrings TieredCompilation UseTLAB".split(" ")) {
            options.put(name, true);
        }
        for (String name : ("UseSerialGC UseParallelGC UseZGC UseShenandoahGC UseNUMA UseLargePages UseStringDeduplication"
                + " DisableExplicitGC ExplicitGCInvokesConcurrent HeapDumpOnOutOfMemoryError PrintGCDetails").split(" ")) {
            options.put(name, false);
        }
        options.put("ObjectAlignmentInBytes", 8L);
        options.put("ContendedPaddingWidth", 128L);
        options.put("ThreadStackSize", 1024L);
        options.put("TieredStopAtLevel", 4L);
        options.put("MaxDirectMemorySize", 0L);
        options.put("MaxHeapSize", Runtime.getRuntime().maxMemory());
        options.put("HeapDumpPath", "");
        return options;
    }

    private static int getInternalFlagCount() { return options().size(); }
    private static String[] getAllFlagNames() { return options().keySet().toArray(new String[0]); }

    private static int getFlags(String[] names, Flag_[] flags, int most) {
        int count = 0;
        for (String name : names != null ? names : getAllFlagNames()) {
            Object value = options().get(name);
            if (value != null) {
                flags[count] = Vm.allocate(Flag_.class);
                flags[count++].$init$original(name, value, false, true, VMOption.Origin.DEFAULT);
            }
        }
        return count;
    }
}
