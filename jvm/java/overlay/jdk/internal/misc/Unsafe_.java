package overlay.jdk.internal.misc;

import interleaf.vm.Loaders;
import interleaf.vm.OffHeap;
import interleaf.vm.Vm;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.Arrays;
import overlay.Added;
import overlay.java.lang.invoke.VarHandle_;

/** What is not an access. Those are generated. */
public class Unsafe_ {
    @Added private static final long ELEMENTS_OFFSET = VarHandle_.ELEMENTS_OFFSET;

    @Added private Field ofKind$(Field field, boolean isStatic) {
        if (Modifier.isStatic(field.getModifiers()) != isStatic) {
            throw new IllegalArgumentException();
        }
        return field;
    }

    private long objectFieldOffset0(Field field) {
        return objectFieldOffset1(ofKind$(field, false).getDeclaringClass(), field.getName());
    }

    private long objectFieldOffset1(Class<?> type, String name) {
        long offset = Vm.fieldOffset(type, name);
        if (offset < 0) {
            throw new InternalError(name);
        }
        return offset;
    }

    private long staticFieldOffset0(Field field) {
        return objectFieldOffset1(ofKind$(field, true).getDeclaringClass(), field.getName());
    }

    private Object staticFieldBase0(Field field) {
        return ofKind$(field, true).getDeclaringClass();
    }

    // From JDK 18 on, their own code is a full fence, which HotSpot replaces with less.
    public void loadFence() { Vm.acquireFence(); }
    public void storeFence() { Vm.releaseFence(); }

    public Object allocateInstance(Class<?> type) throws InstantiationException {
        // So are interfaces, arrays and primitive types.
        if (Modifier.isAbstract(type.getModifiers())) {
            throw new InstantiationException(type.getName());
        }
        return Vm.allocate(type);
    }

    public Class<?> defineClass0(String name, byte[] bytes, int start, int length, ClassLoader loader, ProtectionDomain domain) {
        return Loaders.define(loader, name, Arrays.copyOfRange(bytes, start, start + length), domain, false);
    }

    public long allocateMemory(long size) { return OffHeap.allocate(size); }
    public long reallocateMemory(long address, long size) { return OffHeap.reallocate(address, size); }
    public void freeMemory(long address) { OffHeap.free(address); }

    public void park(boolean isAbsolute, long time) {
        long nanos = isAbsolute ? interleaf.vm.Waits.untilMillis(time) : time == 0 ? Vm.FOREVER : Math.max(time, 0);
        Vm.park(true, nanos);
    }

    public void unpark(Object thread) {
        if (thread != null) {
            Vm.unpark((Thread) thread);
        }
    }

    private native byte getByte(Object base, long offset);
    private native void putByte(Object base, long offset, byte value);

    private void setMemory0(Object base, long offset, long count, byte value) {
        for (long i = 0; i < count; i++) {
            putByte(base, offset + i, value);
        }
    }

    private void copyMemory0(Object source, long from, Object target, long to, long count) {
        if (source instanceof byte[] && target instanceof byte[]) {
            System.arraycopy(source, (int) (from - ELEMENTS_OFFSET), target, (int) (to - ELEMENTS_OFFSET), (int) count);
        } else {
            copySwapMemory0(source, from, target, to, count, 1);
        }
    }

    private void copySwapMemory0(Object source, long from, Object target, long to, long count, long elementBytes) {
        byte[] swapped = new byte[(int) count];
        for (int i = 0; i < count; i++) {
            swapped[i] = getByte(source, from + (i ^ (elementBytes - 1)));
        }
        for (int i = 0; i < count; i++) {
            putByte(target, to + i, swapped[i]);
        }
    }
}
