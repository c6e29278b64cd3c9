// java: 11
// Classes, members, generic types, annotations and proxies.

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class Reflecting {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @Target({ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER, ElementType.TYPE_USE})
    @interface Tag {
        String value() default "none";
        int[] numbers() default {1, 2};
        Class<?> type() default void.class;
        Thread.State state() default Thread.State.NEW;
        double weight() default 0.5;
        long size() default 1L << 40;
    }

    @Tag(value = "base", numbers = 7, type = String[].class)
    abstract static class Base<T extends Comparable<T>> implements Supplier<List<? super T>> {
        @Tag protected volatile long count = 3;
        public static final String NAME = "name";
        private final char letter;
        static byte small = -2;
        Map<String, @Tag("use") T[]> table;

        Base() { letter = 'x'; }
        public abstract double scale(@Tag("p") int times, float... by) throws java.io.IOException;
        @Tag("m") private static <U> U same(U value) { return value; }
    }

    static final class Derived extends Base<String> {
        public Derived() {}
        private Derived(int count) { throw new IllegalStateException(); }
        @Override public List<? super String> get() { return List.of("got"); }
        @Override public double scale(int times, float... by) { return times * by.length; }
    }

    enum Mode { ON { @Override public String toString() { return "on"; } }, OFF }

    interface Greeter {
        String greet(String name, long times) throws java.io.IOException;
        default int size() { return 1; }
    }

    static class Broken {
        static int value = Integer.parseInt("x");
    }

    static class Secret {}

    public interface Source {
        Secret next();
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        Runnable lambda = () -> {};
        Class<?>[] types = {
            int.class, int[][].class, Base[].class, Base.class, Tag.class, Mode.class, Mode.ON.getClass(), Local.class,
            new Object() {}.getClass(), Map.Entry.class, String.class, void.class,
        };
        for (Class<?> type : types) {
            Show.all(type.getName(), type.getSimpleName(), type.getCanonicalName(), type.getTypeName(), type.getPackageName());
            Show.all(type.getModifiers(), type.getSuperclass(), type.getInterfaces(), type.toGenericString(), type.getNestHost());
            Show.all(type.getDeclaringClass(), type.getEnclosingClass(), type.getEnclosingMethod(), type.getEnumConstants());
            Show.all(type.isAnonymousClass(), type.isLocalClass(), type.isMemberClass(), type.getClassLoader() == null, type.getModule().getName());
        }
        Show.all(lambda.getClass().isSynthetic(), lambda.getClass().getInterfaces(), lambda.getClass().getClassLoader().getName());
        Show.all(Base.class.getDeclaredFields(), Derived.class.getFields(), Derived.class.getGenericSuperclass(), Base.class.getGenericInterfaces());
        Show.sorted(Base.class.getDeclaredMethods());
        Show.sorted(Derived.class.getDeclaredMethods());
        Show.sorted(Derived.class.getDeclaredConstructors());
        Show.sorted(Reflecting.class.getDeclaredClasses());
        Show.sorted(Greeter.class.getMethods());

        Tag tag = Derived.class.getAnnotation(Tag.class);
        Show.all(tag.value(), tag.numbers(), tag.type(), tag.state(), tag.weight(), tag.size(), tag.equals(Base.class.getAnnotation(Tag.class)));
        Method scale = Base.class.getMethod("scale", int.class, float[].class);
        Method same = Base.class.getDeclaredMethod("same", Object.class);
        Field count = Base.class.getDeclaredField("count");
        Field letter = Base.class.getDeclaredField("letter");
        Field table = Base.class.getDeclaredField("table");
        Show.all(scale.toGenericString(), same.toGenericString(), scale.isVarArgs(), scale.getParameters(), table.getGenericType());
        Show.all(((Tag) scale.getParameterAnnotations()[0][0]).value(), same.getAnnotation(Tag.class).value(), count.isAnnotationPresent(Tag.class));
        Show.all(count.getAnnotatedType().getAnnotations().length, Tag.class.getMethod("numbers").getDefaultValue());

        Derived derived = Derived.class.getConstructor().newInstance();
        Show.attempts(
                () -> scale.invoke(derived, (short) 2, new float[3]),
                () -> scale.invoke(derived, 2L, null),
                () -> scale.invoke(derived, 2, null),
                () -> scale.invoke("other", 2, new float[0]),
                () -> scale.invoke(null, 2, new float[0]),
                () -> scale.invoke(derived),
                () -> same.invoke(null, "same"),
                () -> Supplier.class.getMethod("get").invoke(derived),
                () -> Derived.class.getDeclaredConstructor(int.class).newInstance(1),
                () -> Base.class.getDeclaredConstructor().newInstance(),
                () -> Base.class.getMethod("missing"),
                () -> String.class.getDeclaredField("value").get("text"),
                () -> { count.setInt(derived, -5); return List.of(count.get(derived), count.getDouble(derived)); },
                () -> count.getInt(derived),
                () -> { count.set(derived, "text"); return null; },
                () -> { letter.set(derived, 'y'); return null; },
                () -> { letter.setAccessible(true); letter.setChar(derived, 'z'); return letter.getInt(derived); },
                () -> Base.class.getDeclaredField("small").getLong(null),
                () -> Base.class.getField("NAME").get(null),
                () -> Class.forName("[[LReflecting$Base;"),
                () -> Class.forName("no.Such"),
                () -> Class.forName("int"),
                () -> Class.forName("Reflecting", false, null),
                () -> Class.forName("Reflecting$Broken", false, Reflecting.class.getClassLoader()),
                () -> Class.forName("Reflecting$Broken"),
                () -> Enum.valueOf(Mode.class, "ON"),
                () -> Array.getLong(new char[] {'a'}, 0),
                () -> Array.getInt(new long[1], 0),
                () -> Array.get(new int[1], 1),
                () -> { Object grid = Array.newInstance(double.class, 2, 1); Array.set(Array.get(grid, 1), 0, 4); return grid; });

        Greeter proxy = (Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class, Runnable.class},
                (self, method, arguments) -> {
                    if (method.getName().equals("run") || arguments != null && arguments[0] == null) {
                        throw new java.io.IOException();
                    }
                    return method.getName().equals("hashCode") ? null : method.getName() + Arrays.toString(arguments);
                });
        Show.attempts(() -> proxy.greet("a", 2), () -> proxy.greet(null, 2), proxy::toString, proxy::hashCode, proxy::size,
                () -> { ((Runnable) proxy).run(); return null; }, () -> Proxy.isProxyClass(proxy.getClass()));

        ClassValue<String> names = new ClassValue<>() {
            @Override protected String computeValue(Class<?> type) { return type.getSimpleName(); }
        };
        ClassLoader custom = new ClassLoader() {};
        Show.all(names.get(Base.class), custom.loadClass("Reflecting"), Reflecting.class.getPackage().getName(), String.class.getPackage());
        Show.all(Thread.currentThread().getContextClassLoader() == ClassLoader.getSystemClassLoader());
        Show.all(Reflecting.class.getResourceAsStream("Reflecting.class").read(), custom.getResource("Show.class").openStream().read());
        Show.all(custom.getResource("missing"), Reflecting.class.getResource("/Show.class").getProtocol());
        Show.all(StackWalker.getInstance().walk(frames -> frames.map(frame -> frame + frame.getMethodName()).toArray()));
        Show.attempts(() -> Object.class.getResource("/Show.class"), () -> Object.class.getResource("Object.class") != null,
                () -> Proxy.newProxyInstance(null, new Class<?>[] {Source.class}, (self, called, values) -> null),
                () -> ((Source) Proxy.newProxyInstance(custom, new Class<?>[] {Source.class}, (self, called, values) -> new Secret())).next(),
                () -> Field.class.getDeclaredField("modifiers"));
    }
}
