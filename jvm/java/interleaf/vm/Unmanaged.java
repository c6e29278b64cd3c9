package interleaf.vm;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import javax.management.ObjectInstance;
import javax.management.ObjectName;

/** The platform's MBean server. Libraries register with it as a matter of course; it keeps nothing. */
public final class Unmanaged implements InvocationHandler {
    @Override
    public Object invoke(Object server, Method method, Object[] arguments) {
        switch (method.getName()) {
            case "registerMBean": return new ObjectInstance((ObjectName) arguments[1], arguments[0].getClass().getName());
            case "unregisterMBean": return null;
            case "isRegistered": return false;
            default: throw Host.unsupported("MBeanServer." + method.getName() + " is not supported. Turn JMX off in the checked program.");
        }
    }
}
