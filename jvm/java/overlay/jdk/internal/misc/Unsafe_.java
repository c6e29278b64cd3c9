package overlay.jdk.internal.misc;

import interleaf.vm.Vm;
import java.lang.reflect.Field;

/** What is not an access. Those are generated. */
public class Unsafe_ {
    private long objectFieldOffset0(Field field) {
        return objectFieldOffset1(field.getDeclaringClass(), field.getName());
    }

    private long objectFieldOffset1(Class<?> type, String name) {
        long offset = Vm.fieldOffset(type, name);
        if (offset < 0) {
            throw new InternalError(name);
        }
        return offset;
    }

    private long staticFieldOffset0(Field field) {
        return objectFieldOffset0(field);
    }

    private Object staticFieldBase0(Field field) {
        return field.getDeclaringClass();
    }

    public Object allocateInstance(Class<?> type) {
        return Vm.allocate(type);
    }

    public void park(boolean isAbsolute, long time) {
        long nanos = isAbsolute ? interleaf.vm.Waits.untilMillis(time) : time == 0 ? Vm.FOREVER : Math.max(time, 0);
        Vm.park(null, true, nanos);
    }

    public void unpark(Object thread) {
        if (thread != null) {
            Vm.unpark((Thread) thread);
        }
    }
}
