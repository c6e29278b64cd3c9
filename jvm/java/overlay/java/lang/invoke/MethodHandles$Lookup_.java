package overlay.java.lang.invoke;

import interleaf.vm.Handles;
import interleaf.vm.Loader;
import interleaf.vm.Loaders;
import interleaf.vm.Vm;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import overlay.Added;
import overlay.Only;

/** Checks no access rights. */
public class MethodHandles$Lookup_ {
    /** Every mode but UNCONDITIONAL. */
    @Added private static final int FULL_POWER = 0x5F;

    private Class<?> lookupClass;
    private int allowedModes;

    static {}

    @Added public static MethodHandles.Lookup of(Class<?> type) {
        MethodHandles$Lookup_ lookup = Vm.allocate(MethodHandles$Lookup_.class);
        lookup.lookupClass = type;
        lookup.allowedModes = FULL_POWER;
        return (MethodHandles.Lookup) (Object) lookup;
    }

    public MethodHandles.Lookup in(Class<?> type) {
        return of(type);
    }

    @Only(from = 17) public Class<?> ensureInitialized(Class<?> type) {
        Vm.ensureInitialized(type);
        return type;
    }

    public VarHandle findVarHandle(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return VarHandle_.ofField(holder, name, type, false);
    }

    public VarHandle findStaticVarHandle(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return VarHandle_.ofField(holder, name, type, true);
    }

    public VarHandle unreflectVarHandle(Field field) throws ReflectiveOperationException {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        return VarHandle_.ofField(field.getDeclaringClass(), field.getName(), field.getType(), isStatic);
    }

    public Class<?> accessClass(Class<?> type) {
        return type;
    }

    public Class<?> findClass(String name) throws ClassNotFoundException {
        ClassLoader own = lookupClass.getClassLoader();
        return Class.forName(name, false, own != null ? own : Loader.APPLICATION);
    }

    public Class<?> defineClass(byte[] file) {
        return Loaders.defineBeside(lookupClass, file.clone(), false);
    }

    @Only(from = 17)
    public MethodHandles.Lookup defineHiddenClass(byte[] file, boolean initializes, MethodHandles$Lookup$ClassOption_... options) {
        Class<?> type = Loaders.defineBeside(lookupClass, file.clone(), true);
        if (initializes) {
            Vm.ensureInitialized(type);
        }
        return of(type);
    }

    public MethodHandle findStatic(Class<?> holder, String name, MethodType type) throws ReflectiveOperationException {
        return unreflect((Method) Handles.findExecutable(holder, name, type, true));
    }

    public MethodHandle findVirtual(Class<?> holder, String name, MethodType type) throws ReflectiveOperationException {
        return Handles.ofExecutable(Handles.findExecutable(holder, name, type, false), holder, true);
    }

    public MethodHandle findSpecial(Class<?> holder, String name, MethodType type, Class<?> caller) throws ReflectiveOperationException {
        return Handles.ofExecutable(Handles.findExecutable(holder, name, type, false), caller, false);
    }

    public MethodHandle findConstructor(Class<?> holder, MethodType type) throws ReflectiveOperationException {
        return Handles.ofExecutable(Handles.findExecutable(holder, "<init>", type, false), holder, false);
    }

    public MethodHandle bind(Object receiver, String name, MethodType type) throws ReflectiveOperationException {
        MethodHandle handle = findVirtual(receiver.getClass(), name, type);
        return handle.bindTo(receiver).withVarargs(handle.isVarargsCollector());
    }

    public MethodHandle findGetter(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return Handles.ofField(Handles.findField(holder, name, type, false), holder, false);
    }

    public MethodHandle findStaticGetter(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return unreflectGetter(Handles.findField(holder, name, type, true));
    }

    public MethodHandle findSetter(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return Handles.ofField(writable(Handles.findField(holder, name, type, false)), holder, true);
    }

    public MethodHandle findStaticSetter(Class<?> holder, String name, Class<?> type) throws ReflectiveOperationException {
        return unreflectSetter(Handles.findField(holder, name, type, true));
    }

    public MethodHandle unreflect(Method method) {
        return Handles.ofExecutable(method, method.getDeclaringClass(), true);
    }

    public MethodHandle unreflectSpecial(Method method, Class<?> caller) {
        return Handles.ofExecutable(method, caller, false);
    }

    public MethodHandle unreflectConstructor(Constructor<?> constructor) {
        return Handles.ofExecutable(constructor, null, false);
    }

    public MethodHandle unreflectGetter(Field field) {
        return Handles.ofField(field, field.getDeclaringClass(), false);
    }

    public MethodHandle unreflectSetter(Field field) throws IllegalAccessException {
        return Handles.ofField(writable(field), field.getDeclaringClass(), true);
    }

    @Added @SuppressWarnings("deprecation")
    private static Field writable(Field field) throws IllegalAccessException {
        if (Modifier.isFinal(field.getModifiers()) && (Modifier.isStatic(field.getModifiers()) || !field.isAccessible())) {
            throw new IllegalAccessException("final field has no write access: " + field);
        }
        return field;
    }
}

class MethodHandles$Lookup$ClassOption_ {}
