package overlay.java.lang.invoke;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import overlay.jdk.internal.reflect.Reflection_;

public class MethodHandles_ {
    static {}

    public static MethodHandles.Lookup lookup() {
        return MethodHandles$Lookup_.of(Reflection_.getCallerClass());
    }

    public static MethodHandles.Lookup publicLookup() {
        return MethodHandles$Lookup_.of(Object.class);
    }

    public static MethodHandles.Lookup privateLookupIn(Class<?> target, MethodHandles.Lookup caller) {
        return MethodHandles$Lookup_.of(target);
    }

    public static VarHandle arrayElementVarHandle(Class<?> array) {
        return VarHandle_.ofElements(array, array, false);
    }

    public static VarHandle byteArrayViewVarHandle(Class<?> view, ByteOrder order) {
        return VarHandle_.ofElements(byte[].class, view, order == ByteOrder.BIG_ENDIAN);
    }
}
