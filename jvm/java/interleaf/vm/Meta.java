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

    /** The name of the class in a file, and then those of its supertypes. */
    static native String[] header(byte[] file);
    /** The names in a file whose meaning a loader decides, sorted. */
    static native String[] namesIn(byte[] file);
    /** `known` has a class or null for each of those names. `hidden` is 0 for a class that is not. */
    static native Class<?> define(int loader, int hidden, byte[] file, Class<?>[] known);
    /** Gives one of those names its meaning, which is null if the loader has no such class. */
    static native void bind(Class<?> host, int name, Class<?> meaning);
    /** The class that the program defined, and that this one is, holds or was generated for. Or null. */
    public static native Class<?> definer(Class<?> type);
    /** Null for a class that has no file. */
    static native byte[] fileForAgents(Class<?> type);
    static native int addVersion(Class<?> type, byte[] file);
}
