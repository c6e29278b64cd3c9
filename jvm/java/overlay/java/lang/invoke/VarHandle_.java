package overlay.java.lang.invoke;

import interleaf.vm.Bits;
import interleaf.vm.Handles;
import interleaf.vm.Host;
import interleaf.vm.Vm;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.invoke.WrongMethodTypeException;
import java.lang.reflect.Array;
import overlay.Added;
import overlay.Only;

/** A handle is a type and a way to find an offset. Each call to it is linked to `bits` or `boxed`. */
public class VarHandle_ {
    @Added private static final int TYPE_MASK = 0xFF;
    @Added private static final int OPERATION_SHIFT = 11;
    @Added private static final int GET = 0;
    @Added private static final int SET = 1;
    @Added private static final int COMPARE_AND_SET = 2;
    @Added private static final int COMPARE_AND_EXCHANGE = 3;
    @Added private static final int GET_AND_ADD = 5;
    @Added private static final int ORDER_MASK = 7 << 8, PLAIN = 1 << 8;
    /** Later releases give a view of a byte array only plain access. */
    @Added private static final int LAST_WITH_ATOMIC_VIEWS = 22;
    /** Up to this release, making a handle initialises its class, and using it does not wait for that. */
    @Added private static final int LAST_EAGER = 21;
    @Added public static final long ELEMENTS_OFFSET = 24;

    @Added private Class<?> variable;
    @Added private char type;
    /** The class of the first coordinate, or the one that holds a static field. */
    @Added private Class<?> holder;
    @Added private boolean isStatic;
    @Added private boolean isFinal;
    @Added private long fieldOffset;
    /** For an array: the bytes in an element, and the elements in a value. */
    @Added private int scale;
    @Added private int span;
    @Added private boolean isBigEndian;

    static {}

    @Added private static VarHandle_ create(Class<?> holder, Class<?> variable) {
        VarHandle_ handle = Vm.allocate(VarHandle_.class);
        handle.holder = holder;
        handle.variable = variable;
        handle.type = Bits.typeOf(variable);
        return handle;
    }

    @Added static VarHandle ofField(Class<?> holder, String name, Class<?> variable, boolean isStatic)
            throws NoSuchFieldException, IllegalAccessException {
        if (Vm.fieldType(holder, name) != variable) {
            throw new NoSuchFieldException("no such field: " + holder.getName() + "." + name);
        }
        Class<?> staticHolder = Vm.staticFieldHolder(holder, name);
        if (isStatic != (staticHolder != null)) {
            throw new IllegalAccessException("no such field: " + holder.getName() + "." + name);
        }
        VarHandle_ handle = create(isStatic ? staticHolder : holder, variable);
        handle.isStatic = isStatic;
        handle.isFinal = Vm.isFinalField(holder, name);
        if (isStatic && Vm.jdkRelease() <= LAST_EAGER) {
            Vm.ensureInitialized(staticHolder);
        }
        handle.fieldOffset = Vm.fieldOffset(holder, name);
        return (VarHandle) (Object) handle;
    }

    @Added static VarHandle ofElements(Class<?> array, Class<?> view, boolean isBigEndian) {
        int scale = Vm.elementBytes(array);
        VarHandle_ handle = create(array, view.getComponentType());
        handle.scale = scale;
        handle.span = Vm.elementBytes(view) / scale;
        handle.isBigEndian = isBigEndian;
        return (VarHandle) (Object) handle;
    }

    public Class<?> varType() {
        return variable;
    }

    @Override
    @Added(to = 11) public String toString() {
        return "VarHandle[varType=" + variable.getName() + "]";
    }

    /** A call with other types than the handle's own is converted either way. */
    @Only(from = 17) public VarHandle withInvokeExactBehavior() { return (VarHandle) (Object) this; }
    @Only(from = 17) public VarHandle withInvokeBehavior() { return (VarHandle) (Object) this; }

    public static void fullFence() { Vm.fullFence(); }
    public static void acquireFence() { Vm.acquireFence(); }
    public static void releaseFence() { Vm.releaseFence(); }
    public static void loadLoadFence() { Vm.acquireFence(); }
    public static void storeStoreFence() { Vm.releaseFence(); }

    /** Runs before each of the program's own calls. The library's are taken to be right. */
    @Added final void check(int mode, int coordinates) {
        int operation = mode >> OPERATION_SHIFT;
        boolean isFloating = type == 'F' || type == 'D';
        boolean isOffered = operation < GET_AND_ADD || type != 'L' && (operation == GET_AND_ADD ? type != 'Z' : !isFloating);
        if (span > 1 && (mode & ORDER_MASK) != PLAIN) {
            isOffered = Vm.jdkRelease() <= LAST_WITH_ATOMIC_VIEWS
                    && (operation <= SET || span >= Integer.BYTES && (operation < GET_AND_ADD || !isFloating));
        }
        if (!isOffered) {
            throw new UnsupportedOperationException();
        } else if (coordinates != (isStatic ? 0 : scale == 0 ? 1 : 2)) {
            throw new WrongMethodTypeException("the call does not have the coordinates of " + this);
        }
    }

    @Added private Object base(int mode, Object target) {
        if (isFinal && mode >> OPERATION_SHIFT != GET) {
            throw new UnsupportedOperationException();
        }
        if (isStatic) {
            if (Vm.jdkRelease() > LAST_EAGER) {
                Vm.ensureInitialized(holder);
            }
            return holder;
        }
        return target.getClass() == holder ? target : holder.cast(target);
    }

    @Added private long offset(int mode, Object target, int index) {
        if (scale == 0) {
            return fieldOffset;
        }
        int length = Array.getLength(target) - span + 1;
        if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
        } else if (span > 1 && index % span != 0 && (mode & ORDER_MASK) != PLAIN) {
            throw new IllegalStateException("Misaligned access at index: " + index);
        }
        return ELEMENTS_OFFSET + (long) index * scale;
    }

    @Added private long ordered(long bits) {
        if (!isBigEndian) {
            return bits;
        }
        long reversed = Long.reverseBytes(bits) >>> (64 - 8 * span);
        return type == 'S' ? Integer.toUnsignedLong((short) reversed) : reversed;
    }

    @Added final long bits(int mode, Object target, int index, long first, long second) {
        char given = (char) (mode & TYPE_MASK);
        if (given != type) {
            Object result = boxed(mode - given, target, index, Bits.box(given, first), Bits.box(given, second));
            return mode >> OPERATION_SHIFT == SET ? 0 : Bits.unbox(mode >> OPERATION_SHIFT == COMPARE_AND_SET ? 'Z' : given, result);
        }
        long result = Vm.accessBits(mode, base(mode, target), offset(mode, target, index), ordered(first), ordered(second));
        return mode >> OPERATION_SHIFT == COMPARE_AND_SET ? result : ordered(result);
    }

    @Added final Object boxed(int mode, Object target, int index, Object first, Object second) {
        int operation = mode >> OPERATION_SHIFT;
        boolean compares = operation == COMPARE_AND_SET || operation == COMPARE_AND_EXCHANGE;
        if (type != 'L') {
            long left = operation == GET ? 0 : Bits.unbox(type, first);
            long result = bits(mode | type, target, index, left, compares ? Bits.unbox(type, second) : 0);
            return Bits.box(operation == COMPARE_AND_SET ? 'Z' : type, result);
        }
        Object stored = variable.cast(compares ? second : first);
        if (scale != 0 && stored != null && target.getClass() != holder && !target.getClass().getComponentType().isInstance(stored)) {
            throw new ArrayStoreException();
        }
        if (operation != COMPARE_AND_SET) {
            return Vm.accessRef(mode | 'L', base(mode, target), offset(mode, target, index), first, second);
        }
        return Vm.accessRef(COMPARE_AND_EXCHANGE << OPERATION_SHIFT | 'L', base(mode, target), offset(mode, target, index), first, second) == first;
    }

    /** Deserialising a record needs this much. */
    public MethodHandle toMethodHandle(VarHandle.AccessMode mode) {
        if (mode != VarHandle.AccessMode.GET || scale == 0) {
            throw Host.unsupported("VarHandle.toMethodHandle is not supported. Call the VarHandle itself.");
        }
        MethodType getter = MethodType.methodType(variable, holder, int.class);
        return Handles.of(getter, arguments -> boxed(PLAIN, arguments[0], (Integer) arguments[1], null, null));
    }
}
