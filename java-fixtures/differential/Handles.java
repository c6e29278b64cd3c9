// java: 11
// Method handles, and their common combinators.

import java.lang.invoke.*;
import java.nio.*;
import java.util.*;
import java.util.function.*;

public class Handles {
    static int total = 1;
    private String label = "label";

    static long add(int left, long right) { return left + right; }
    static String join(String separator, Object... parts) { return separator + Arrays.toString(parts); }
    private String describe(int count) { return label + count; }
    static String recover(RuntimeException failure, String text) { return "recovered " + text; }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle add = lookup.findStatic(Handles.class, "add", MethodType.methodType(long.class, int.class, long.class));
        MethodHandle join = lookup.findStatic(Handles.class, "join", MethodType.methodType(String.class, String.class, Object[].class));
        MethodHandle describe = lookup.findVirtual(Handles.class, "describe", MethodType.methodType(String.class, int.class));
        MethodHandle trim = lookup.findVirtual(String.class, "trim", MethodType.methodType(String.class));
        MethodHandle empty = lookup.unreflect(String.class.getMethod("isEmpty"));
        MethodHandle recover = lookup.findStatic(Handles.class, "recover", MethodType.methodType(String.class, RuntimeException.class, String.class));
        Handles handles = (Handles) lookup.findConstructor(Handles.class, MethodType.methodType(void.class)).invoke();
        lookup.findSetter(Handles.class, "label", String.class).invokeExact(handles, "new");
        lookup.findStaticSetter(Handles.class, "total", int.class).invoke((short) 9);
        Show.all(add, add.type() == MethodType.fromMethodDescriptorString("(IJ)J", null), describe.type().erase(), join.isVarargsCollector());
        Show.attempts(
                () -> (long) add.invokeExact(1, 2L),
                () -> add.invokeExact(1, 2),
                () -> (double) add.invoke('a', (Object) 2),
                () -> add.invoke("a", 2),
                () -> add.invoke((Object) "a", 2),
                () -> add.invokeWithArguments(List.of(3, 4)),
                () -> join.invoke("-", 1, "b"),
                () -> join.invoke("-", new Object[] {1, 2}),
                () -> describe.bindTo(handles).invoke(5),
                () -> describe.invoke(null, 5),
                () -> lookup.findStaticGetter(Handles.class, "total", int.class).invoke(),
                () -> lookup.unreflectGetter(Handles.class.getDeclaredField("label")).invoke(handles),
                () -> lookup.findVirtual(List.class, "toString", MethodType.methodType(String.class)).invoke(List.of(1)),
                () -> lookup.findVirtual(String.class, "missing", MethodType.methodType(void.class)),
                () -> lookup.findGetter(Handles.class, "label", int.class),
                () -> MethodHandles.insertArguments(add, 1, 10).invoke(1),
                () -> MethodHandles.dropArguments(trim, 0, int.class).invoke(1, " a "),
                () -> MethodHandles.filterArguments(empty, 0, trim).invoke("  "),
                () -> MethodHandles.filterReturnValue(trim, empty).invoke(" b "),
                () -> MethodHandles.guardWithTest(empty, MethodHandles.identity(String.class), trim).invoke(" c "),
                () -> MethodHandles.catchException(trim, NullPointerException.class, recover).invoke((String) null),
                () -> MethodHandles.constant(long.class, 4).invoke(),
                () -> add.asSpreader(Object[].class, 2).invoke(new Object[] {1, 2}),
                () -> join.asFixedArity().asCollector(Object[].class, 1).invoke("+", 1),
                () -> (Object) add.asType(add.type().generic()).invokeExact((Object) 1, (Object) 2),
                () -> ((LongUnaryOperator) LambdaMetafactory.metafactory(lookup, "applyAsLong", MethodType.methodType(LongUnaryOperator.class, int.class),
                        add.type().dropParameterTypes(0, 1), add, add.type().dropParameterTypes(0, 1)).getTarget().invoke(5)).andThen(x -> -x).applyAsLong(2),
                () -> new ConstantCallSite(add).dynamicInvoker().invoke(1, 1));

        VarHandle shared = lookup.findStaticVarHandle(Handles.class, "total", int.class), own = lookup.findVarHandle(Handles.class, "label", String.class);
        VarHandle doubles = MethodHandles.arrayElementVarHandle(double[].class);
        VarHandle ints = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        VarHandle shorts = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
        Show.attempts(() -> shared.compareAndSet(new Handles(), 0, 1), () -> shared.compareAndSet(0), () -> own.get(), () -> own.get(new Handles(), 1, 2L),
                () -> own.getAndAdd(new Handles(), "s"), () -> doubles.get(new double[1]), () -> doubles.getAndAdd(new double[1], 0, 1.0),
                () -> doubles.getAndBitwiseOr(new double[1], 0, 1.0), () -> ints.get(new byte[8], 1), () -> ints.getVolatile(new byte[8], 1),
                () -> ints.compareAndSet(new byte[8], 4, 0, 1), () -> shorts.getAndSet(new byte[8], 0, (short) 1),
                () -> ByteBuffer.allocateDirect(8).slice().duplicate().hasArray());
    }
}
