package overlay.java.lang.invoke;

import interleaf.vm.Vm;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/** Checks no access rights. */
public class MethodHandles$Lookup_ {
    private Class<?> lookupClass;

    static {}

    static MethodHandles.Lookup of(Class<?> type) {
        MethodHandles$Lookup_ lookup = Vm.allocate(MethodHandles$Lookup_.class);
        lookup.lookupClass = type;
        return (MethodHandles.Lookup) (Object) lookup;
    }

    public MethodHandles.Lookup in(Class<?> type) {
        return of(type);
    }

    public Class<?> ensureInitialized(Class<?> type) {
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
}
