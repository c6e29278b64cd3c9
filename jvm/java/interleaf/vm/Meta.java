package interleaf.vm;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** The machine's primitives for reflection. */
public final class Meta {
    private Meta() {}

    /** Null if there is no such class. */
    public static native Class<?> find(String name);
    public static native boolean isOnClassPath(Class<?> type);
    public static native Object[] enumValues(Class<?> type);
    static native long fieldOffset(Field field);
    public static native Method method(Class<?> type, int slot);
    /** The declared or inherited method or constructor, or null. */
    static native Executable resolve(Class<?> type, String name, String descriptor);
    /** The arguments must be boxed values of exactly the parameters' types. */
    public static native Object call(Executable target, boolean isVirtual, Object receiver, Object[] arguments) throws Throwable;
    public static native Class<?> frameClass(int pc);
    static native String frameDescriptor(int pc);
    static native int frameOffset(int pc);
    public static native Class<?> proxyClass(Class<?>[] interfaces);
}
