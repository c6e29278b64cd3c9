package overlay.java.lang.reflect;

import interleaf.vm.Loaders;
import interleaf.vm.Meta;
import interleaf.vm.Vm;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Objects;
import overlay.Added;
import overlay.java.lang.Class_;

/** The machine generates the classes, and keeps them outside the state. */
public class Proxy_ {
    @Added private static final int FIRST_WITH_SEALED = 17;

    protected InvocationHandler h;

    static {}

    public static Class<?> getProxyClass(ClassLoader loader, Class<?>... interfaces) {
        Class<?>[] checked = interfaces.clone();
        for (int i = 0; i < checked.length; i++) {
            if (!checked[i].isInterface()) {
                throw new IllegalArgumentException(checked[i].getName() + " is not an interface");
            }
            Class_ type = (Class_) (Object) checked[i];
            if (Vm.jdkRelease() >= FIRST_WITH_SEALED && (type.isSealed() || type.isHidden())) {
                throw new IllegalArgumentException(checked[i].getName() + " is sealed or hidden");
            } else if (!Loaders.sees(loader, checked[i])) {
                throw new IllegalArgumentException("the proxy's class loader does not see " + checked[i].getName());
            }
            for (int earlier = 0; earlier < i; earlier++) {
                if (checked[earlier] == checked[i]) {
                    throw new IllegalArgumentException("repeated interface: " + checked[i].getName());
                }
            }
        }
        return Meta.proxyClass(checked);
    }

    public static Object newProxyInstance(ClassLoader loader, Class<?>[] interfaces, InvocationHandler handler) {
        Objects.requireNonNull(handler);
        Proxy_ proxy = (Proxy_) Vm.allocate(getProxyClass(loader, interfaces));
        proxy.h = handler;
        return proxy;
    }

    public static boolean isProxyClass(Class<?> type) {
        return type.getSuperclass() == Proxy.class && type.getSimpleName().startsWith("$Proxy");
    }

    /** The body of each of a proxy's methods. */
    @Added final Object dispatch(Class<?> declarer, int slot, Object[] arguments) throws Throwable {
        Method method = Meta.method(declarer, slot);
        try {
            Object result = h.invoke(this, method, arguments.length == 0 ? null : arguments);
            Class<?> type = method.getReturnType();
            if (result != null && !Loaders.isPublic(type) && !type.getPackageName().equals(getClass().getPackageName())) {
                throw new IllegalAccessError("a proxy cannot use " + type.getName() + ", which is not public");
            }
            return result;
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            for (Class<?> declared : method.getExceptionTypes()) {
                if (declared.isInstance(checked)) {
                    throw checked;
                }
            }
            throw new UndeclaredThrowableException(checked);
        }
    }
}
