package overlay.java.util;

import interleaf.vm.Vm;
import java.lang.ref.Reference;

public class WeakHashMap_ {
    WeakHashMap$Entry_[] table;
    private int size;

    private native void expungeStaleEntries$original();

    /** A weak reference is cleared only as it is looked at. */
    private void expungeStaleEntries() {
        if (size > 0 && Vm.mayCollect()) {
            for (WeakHashMap$Entry_ entry : table) {
                for (; entry != null; entry = entry.next) {
                    ((Reference<?>) (Object) entry).get();
                }
            }
        }
        expungeStaleEntries$original();
    }
}

/** Only names the class. */
class WeakHashMap$Entry_ {
    WeakHashMap$Entry_ next;
}
