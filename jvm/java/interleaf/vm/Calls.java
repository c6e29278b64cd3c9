package interleaf.vm;

import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/** Calls through a `Method` or `Constructor`, once access has been checked. */
public final class Calls {
    private Calls() {}

    public static Object invoke(Executable target, Object receiver, Object[] arguments) throws InvocationTargetException {
        Class<?> declarer = target.getDeclaringClass();
        if (Modifier.isStatic(target.getModifiers())) {
            Vm.ensureInitialized(declarer);
        } else if (!declarer.isAssignableFrom(receiver.getClass())) {
            throw new IllegalArgumentException("object is not an instance of declaring class");
        }
        Object[] converted = convert(target.getParameterTypes(), arguments);
        try {
            return Meta.call(target, target instanceof Method, receiver, converted);
        } catch (Throwable failure) {
            throw new InvocationTargetException(failure);
        }
    }

    public static Object[] convert(Class<?>[] types, Object[] arguments) {
        if (types.length != (arguments == null ? 0 : arguments.length)) {
            throw new IllegalArgumentException("wrong number of arguments");
        }
        Object[] converted = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            converted[i] = convert(types[i], arguments[i]);
        }
        return converted;
    }

    /** The value as a variable of this type holds it, after any widening. */
    public static Object convert(Class<?> type, Object value) {
        char kind = Bits.typeOf(type);
        if (kind == 'L' ? value != null && !type.isInstance(value) : !Bits.fits(kind, value)) {
            throw new IllegalArgumentException("argument type mismatch");
        }
        return kind == 'L' ? value : Bits.box(kind, Bits.unbox(kind, value));
    }
}
