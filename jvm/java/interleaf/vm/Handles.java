package interleaf.vm;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import overlay.java.lang.invoke.MethodHandle_;
import overlay.java.lang.invoke.MethodHandles$Lookup_;

/** Makes method handles, and links the call sites and constants that have a bootstrap method of their own. */
public final class Handles {
    /** The kinds of reference, as a class file numbers them. */
    private static final int GET_STATIC = 2;
    private static final int PUT_STATIC = 4;
    private static final int INVOKE_SPECIAL = 7;
    /** The mode of `Vm.accessRef`. */
    private static final int COMPARE_AND_EXCHANGE = 3 << 11 | 'L';

    private Handles() {}

    public static MethodHandle of(MethodType type, HandleBody body) {
        return MethodHandle_.of(type, body, false);
    }

    public static Object apply(MethodHandle handle, Object... arguments) throws Throwable {
        return ((MethodHandle_) (Object) handle).body.apply(arguments);
    }

    /** The arguments, with `count` of them from `start` on replaced. */
    public static Object[] splice(Object[] arguments, int start, int count, Object... inserted) {
        Object[] spliced = new Object[arguments.length - count + inserted.length];
        System.arraycopy(arguments, 0, spliced, 0, start);
        System.arraycopy(inserted, 0, spliced, start, inserted.length);
        System.arraycopy(arguments, start + count, spliced, start + inserted.length, arguments.length - start - count);
        return spliced;
    }

    /** As `asType` converts. A void result becomes zero or null. */
    public static Object convert(Class<?> from, Class<?> to, Object value) {
        if (to == void.class || from == to) {
            return from == to ? value : null;
        }
        char type = Bits.typeOf(to);
        if (type == 'L') {
            return to.cast(value);
        }
        return Bits.box(type, from == void.class ? 0 : Bits.unbox(type, value));
    }

    /** `receiver` is the type of a method's first argument. */
    public static MethodHandle ofExecutable(Executable target, Class<?> receiver, boolean isVirtual) {
        Class<?> result = target instanceof Method ? ((Method) target).getReturnType() : target.getDeclaringClass();
        MethodType type = MethodType.methodType(result, target.getParameterTypes());
        HandleBody body;
        if (target instanceof Constructor) {
            body = arguments -> {
                Object instance = Vm.allocate(result);
                Meta.call(target, false, instance, arguments);
                return instance;
            };
        } else if (Modifier.isStatic(target.getModifiers())) {
            body = arguments -> Meta.call(target, false, null, arguments);
        } else {
            type = type.insertParameterTypes(0, receiver);
            body = arguments -> Meta.call(target, isVirtual, arguments[0], splice(arguments, 0, 1));
        }
        return MethodHandle_.of(type, body, target.isVarArgs());
    }

    public static MethodHandle ofField(Field field, Class<?> receiver, boolean writes) {
        FieldAccess access = new FieldAccess(field, false);
        MethodType type = writes ? MethodType.methodType(void.class, field.getType()) : MethodType.methodType(field.getType());
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        return of(isStatic ? type : type.insertParameterTypes(0, receiver), arguments -> {
            Object holder = isStatic ? null : arguments[0];
            if (!writes) {
                return access.get(holder);
            }
            access.set(holder, arguments[arguments.length - 1]);
            return null;
        });
    }

    public static Executable findExecutable(Class<?> holder, String name, MethodType type, boolean isStatic)
            throws ReflectiveOperationException {
        Executable found = Meta.resolve(holder, name, type.toMethodDescriptorString());
        if (found == null || found instanceof Constructor && found.getDeclaringClass() != holder) {
            String message = "no such method: " + holder.getName() + "." + name + type;
            throw (NoSuchMethodException) new NoSuchMethodException(message).initCause(new NoSuchMethodError(name));
        }
        return checkStatic(found, isStatic);
    }

    public static Field findField(Class<?> holder, String name, Class<?> type, boolean isStatic) throws ReflectiveOperationException {
        for (Class<?> declarer = holder; declarer != null; declarer = declarer.getSuperclass()) {
            for (Field[] fields : List.of(declarer.getDeclaredFields(), declarer.getFields())) {
                for (Field field : fields) {
                    if (field.getName().equals(name) && field.getType() == type) {
                        return checkStatic(field, isStatic);
                    }
                }
            }
        }
        String message = "no such field: " + holder.getName() + "." + name;
        throw (NoSuchFieldException) new NoSuchFieldException(message).initCause(new NoSuchFieldError(name));
    }

    private static <M extends Member> M checkStatic(M member, boolean isStatic) throws IllegalAccessException {
        if (Modifier.isStatic(member.getModifiers()) != isStatic) {
            throw new IllegalAccessException(member + (isStatic ? " is not static" : " is static"));
        }
        return member;
    }

    public static MethodType typeConstant(String descriptor) {
        Loaders.Defined user = Loaders.defined(Vm.callerClass());
        return MethodType.fromMethodDescriptorString(descriptor, user != null ? user.loader : Loader.APPLICATION);
    }

    public static MethodHandle handleConstant(int kind, Class<?> holder, String name, String descriptor)
            throws ReflectiveOperationException {
        if (kind <= PUT_STATIC) {
            Field field = findField(holder, name, typeConstant("()" + descriptor).returnType(), kind % 2 == 0);
            return ofField(field, holder, kind > GET_STATIC);
        }
        Executable target = Meta.resolve(holder, name, descriptor);
        if (target == null) {
            throw new NoSuchMethodError(holder.getName() + "." + name + descriptor);
        }
        return ofExecutable(target, holder, kind != INVOKE_SPECIAL);
    }

    /**
     * Calls a bootstrap method, and keeps its result in the field `linked` of `site`, in an array of one.
     * If several threads do so, the first result stands.
     */
    public static Object[] link(Class<?> site, Class<?> host, MethodHandle bootstrap, Object[] arguments) {
        Object[] linked;
        try {
            linked = new Object[] {bootstrap.invokeWithArguments(splice(arguments, 0, 0, MethodHandles$Lookup_.of(host)))};
        } catch (Error error) {
            throw error;
        } catch (Throwable failure) {
            throw new BootstrapMethodError(failure);
        }
        Object first = Vm.accessRef(COMPARE_AND_EXCHANGE, site, Vm.fieldOffset(site, "linked"), null, linked);
        return first != null ? (Object[]) first : linked;
    }

    static Object same(Object lookup, Object name, Object type, Object constant) {
        return constant;
    }

    public static Object callTarget(Object site, Object[] arguments) throws Throwable {
        return apply(((CallSite) site).getTarget(), arguments);
    }
}
