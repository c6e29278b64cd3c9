// java: 11
// Class loaders of the program's own define classes, each in a name space of its own.

import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import java.util.jar.*;

public class Loading {
    public static class Plugin implements Supplier<Object>, Named {
        static int made;
        Part[] parts = {new Part()};

        public Object get() {
            Named lambda = () -> "made " + ++made + " of " + parts[0].size();
            return lambda.name();
        }

        public String name() {
            return "plugin";
        }

        public static Object find(String name) throws Exception {
            return Class.forName(name).getClassLoader();
        }
    }

    public interface Named {
        String name();
    }

    public static class Part {
        int size() {
            return 3;
        }
    }

    public static class Sample implements Supplier<Object> {
        public Object get() {
            return getClass().getName();
        }
    }

    static byte[] bytesOf(String name) throws IOException {
        try (InputStream file = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return file.readAllBytes();
        }
    }

    /** Defines this program's classes again, but for one. */
    static class Isolating extends ClassLoader {
        final String hidden;

        Isolating(String name, String hidden) {
            super(name, null);
            this.hidden = hidden;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.startsWith("Loading") || name.equals(hidden)) {
                throw new ClassNotFoundException(name);
            }
            try {
                return define(name, bytesOf(name));
            } catch (IOException unreadable) {
                throw new ClassNotFoundException(name);
            }
        }

        Class<?> define(String name, byte[] file) {
            return defineClass(name, file, 0, file.length);
        }

        boolean has(String name) {
            return findLoadedClass(name) != null;
        }
    }

    static Object run(Class<?> type) throws Exception {
        return ((Supplier<?>) type.getConstructor().newInstance()).get();
    }

    public static void main(String[] args) throws Exception {
        Isolating one = new Isolating("one", ""), other = new Isolating("other", "");
        Show.all(one.has("Loading$Plugin"));
        Class<?> first = one.loadClass("Loading$Plugin"), second = Class.forName("Loading$Plugin", true, other);
        Show.all(one.has("Loading$Plugin"), one.has("Loading$Named"), first == second, first == Plugin.class, first.getClassLoader().getName());
        Show.all(run(first), run(first), run(second), run(Plugin.class), one.has("Loading$Part"));
        Show.all(second.getDeclaredField("parts").getType().getClassLoader().getName(), second.getDeclaringClass().getClassLoader().getName());
        Show.all(Class.forName("[[LLoading$Part;", false, one).getComponentType().getComponentType() == one.loadClass("Loading$Part"));
        Show.all(first.getMethod("find", String.class).invoke(null, "Loading$Part") == one);

        Class<?> named = one.loadClass("Loading$Named");
        Object proxy = java.lang.reflect.Proxy.newProxyInstance(one, new Class<?>[] {named}, (self, method, arguments) -> "proxy");
        Show.all(named.getMethod("name").invoke(proxy), proxy instanceof Named, proxy.getClass().getClassLoader() == one);

        String sample = new String(bytesOf("Loading$Sample"), StandardCharsets.ISO_8859_1);
        byte[] renamed = sample.replace("Loading$Sample", "Loading$Made00").getBytes(StandardCharsets.ISO_8859_1);
        Show.attempts(
                () -> (Named) first.getConstructor().newInstance(),
                () -> run(new Isolating("", "Loading$Part").loadClass("Loading$Plugin")) == null,
                () -> new Isolating("", "Loading$Named").loadClass("Loading$Plugin"),
                () -> one.define("Loading$Plugin", bytesOf("Loading$Plugin")),
                () -> one.define("Wrong", bytesOf("Loading$Sample")),
                () -> one.define(null, new byte[] {1, 2, 3}),
                () -> Class.forName("Loading$Made00"),
                () -> run(MethodHandles.lookup().defineClass(renamed)),
                () -> Class.forName("Loading$Made00").getClassLoader() == Loading.class.getClassLoader(),
                () -> MethodHandles.lookup().defineClass(renamed));

        Path jar = Files.createTempFile("plugins", ".jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) {
            out.putNextEntry(new JarEntry("Loading$Sample.class"));
            out.write(bytesOf("Loading$Sample"));
            out.putNextEntry(new JarEntry("META-INF/services/java.util.function.Supplier"));
            out.write("Loading$Sample".getBytes());
        }
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            Supplier<?> service = ServiceLoader.load(Supplier.class, loader).iterator().next();
            Show.all(service.get(), service.getClass().getClassLoader() == loader);
        }
        Files.delete(jar);
    }
}
