package overlay.java.lang.reflect;

import interleaf.vm.Calls;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import overlay.jdk.internal.reflect.Reflection_;

public class Method_ extends AccessibleObject_ {
    private Class<?> clazz;
    private int modifiers;

    public Object invoke(Object receiver, Object... arguments) throws ReflectiveOperationException {
        if (!override) {
            checkAccess(Reflection_.getCallerClass(), clazz, Modifier.isStatic(modifiers) ? null : receiver.getClass(), modifiers);
        }
        return Calls.invoke((Method) (Object) this, receiver, arguments);
    }
}
