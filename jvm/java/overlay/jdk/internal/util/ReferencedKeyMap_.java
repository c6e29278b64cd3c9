package overlay.jdk.internal.util;

import java.util.function.Supplier;

public class ReferencedKeyMap_ {
    private static native ReferencedKeyMap_ create$original(boolean isSoft, boolean usesNativeQueue, Supplier<?> maps);

    /** JDK 21 gets its special kind of queue from a part of `Reference` that is never started. */
    public static ReferencedKeyMap_ create(boolean isSoft, boolean usesNativeQueue, Supplier<?> maps) {
        return create$original(isSoft, false, maps);
    }
}
