package interleaf.vm;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import javax.management.ObjectInstance;
import javax.management.ObjectName;

/** Answers what libraries ask as a matter of course about the process. As an MBean server, it keeps nothing. */
public final class Unmanaged implements InvocationHandler {
    private static final long PID = 1;
    /** Where the virtual clock begins. */
    private static final long START_MILLIS = 1_577_836_800_000L;

    private Unmanaged() {}

    public static <T> T as(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(null, new Class<?>[] {type}, new Unmanaged()));
    }

    @Override
    public Object invoke(Object self, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "registerMBean": return new ObjectInstance((ObjectName) arguments[1], arguments[0].getClass().getName());
            case "unregisterMBean": return null;
            case "isRegistered": return false;
            case "queryNames": return Set.of();
            case "pid": case "getPid": return PID;
            case "getName": return PID + "@localhost";
            case "getStartTime": return START_MILLIS;
            case "getInputArguments": return List.of();
            default:
                String name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
                throw Host.unsupported(name + " is not supported. Turn monitoring off in the checked program.");
        }
    }
}
