package interleaf.vm;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.StringTokenizer;

/** One provider of a service, named by a module of the JDK or by a file on the class path. */
public final class Service implements ServiceLoader.Provider<Object> {
    private final Class<?> service;
    private final String name;
    private final ClassLoader loader;

    private Service(Class<?> service, String name, ClassLoader loader) {
        this.loader = loader;
        this.service = service;
        this.name = name;
    }

    public static List<ServiceLoader.Provider<Object>> providers(Class<?> service, ClassLoader loader) {
        Set<String> names = new LinkedHashSet<>();
        for (String name : Host.providers(service)) {
            names.add(name.replace('/', '.'));
        }
        for (byte[] list : lists(service, loader)) {
            StringTokenizer lines = new StringTokenizer(new String(list, StandardCharsets.UTF_8), "\r\n");
            while (lines.hasMoreTokens()) {
                String line = lines.nextToken() + '#';
                names.add(line.substring(0, line.indexOf('#')).trim());
            }
        }
        names.remove("");
        List<ServiceLoader.Provider<Object>> providers = new ArrayList<>();
        for (String name : names) {
            providers.add(new Service(service, name, Loaders.isBuiltIn(loader) ? Loader.APPLICATION : loader));
        }
        return providers;
    }

    private static List<byte[]> lists(Class<?> service, ClassLoader loader) {
        String file = "META-INF/services/" + service.getName();
        List<byte[]> lists = new ArrayList<>();
        if (Loaders.isBuiltIn(loader)) {
            int places = loader == Loader.PLATFORM ? 0 : Host.resourcePlaces(file).length;
            for (int place = 0; place < places; place++) {
                lists.add(Host.resource(file, place));
            }
            return lists;
        }
        try {
            for (URL url : Collections.list(loader.getResources(file))) {
                try (InputStream stream = url.openStream()) {
                    lists.add(stream.readAllBytes());
                }
            }
        } catch (IOException unreadable) {
            throw new ServiceConfigurationError(service.getName() + ": Error reading configuration file", unreadable);
        }
        return lists;
    }

    @Override
    public Class<?> type() {
        Class<?> type;
        try {
            type = Loaders.load(loader, name);
        } catch (ClassNotFoundException absent) {
            throw failure("not found", null);
        }
        if (!service.isAssignableFrom(type)) {
            throw failure("not a subtype", null);
        }
        return type;
    }

    @Override
    public Object get() {
        try {
            Constructor<?> constructor = type().getConstructor();
            if (Meta.isOnClassPath(constructor.getDeclaringClass()) && !Loaders.isPublic(constructor.getDeclaringClass())) {
                throw new IllegalAccessException(name + " is not public");
            }
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ReflectiveOperationException broken) {
            throw failure("could not be instantiated", broken instanceof InvocationTargetException ? broken.getCause() : broken);
        }
    }

    private ServiceConfigurationError failure(String problem, Throwable cause) {
        return new ServiceConfigurationError(service.getName() + ": Provider " + name + " " + problem, cause);
    }
}
