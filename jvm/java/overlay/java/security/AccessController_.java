package overlay.java.security;

import interleaf.vm.Vm;
import java.security.AccessControlContext;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;

/** There is no security manager, so there is no context to keep. */
public class AccessController_ {
    /** Threads and pools only pass theirs on, and are smaller without one. */
    public static AccessControlContext getContext() {
        return Vm.callerClass().getName().startsWith("java.") ? null : Vm.allocate(AccessControlContext.class);
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action) {
        return action.run();
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context) {
        return action.run();
    }

    public static <T> T doPrivileged(PrivilegedAction<T> action, AccessControlContext context, java.security.Permission... limits) {
        return action.run();
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action) throws PrivilegedActionException {
        try {
            return action.run();
        } catch (RuntimeException unchecked) {
            throw unchecked;
        } catch (Exception checked) {
            throw new PrivilegedActionException(checked);
        }
    }

    public static <T> T doPrivileged(PrivilegedExceptionAction<T> action, AccessControlContext context)
            throws PrivilegedActionException {
        return doPrivileged(action);
    }

    /** As under the default policy, which grants a program next to nothing. */
    public static void checkPermission(java.security.Permission permission) {
        throw new java.security.AccessControlException("access denied " + permission, permission);
    }
}
