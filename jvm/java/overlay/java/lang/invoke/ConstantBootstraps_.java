package overlay.java.lang.invoke;

import interleaf.vm.FieldAccess;
import interleaf.vm.Handles;
import java.lang.invoke.MethodHandles;

public class ConstantBootstraps_ {
    public static Object getStaticFinal(MethodHandles.Lookup lookup, String name, Class<?> type, Class<?> holder)
            throws ReflectiveOperationException {
        return new FieldAccess(Handles.findField(holder, name, type, true), true).get(null);
    }
}
