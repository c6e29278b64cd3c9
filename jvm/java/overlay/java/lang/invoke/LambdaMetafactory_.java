package overlay.java.lang.invoke;

import interleaf.vm.Handles;
import interleaf.vm.Meta;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;

/** For a program that calls it itself. The machine links a lambda expression without it. */
public class LambdaMetafactory_ {
    static {}

    public static CallSite metafactory(
            MethodHandles.Lookup caller, String name, MethodType factory, MethodType erased, MethodHandle target, MethodType instantiated) {
        Class<?>[] interfaces = {factory.returnType()};
        return new ConstantCallSite(Handles.of(factory, captured -> Proxy.newProxyInstance(null, interfaces, (self, method, given) -> {
            Object[] arguments = given == null ? new Object[0] : given;
            if (method.isDefault() || method.getDeclaringClass() == Object.class) {
                return Meta.call(method, false, self, arguments);
            }
            Object result = target.asFixedArity().invokeWithArguments(Handles.splice(arguments, 0, 0, captured));
            return Handles.convert(Object.class, method.getReturnType(), result);
        })));
    }
}
