package interleaf.vm;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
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

    private Service(Class<?> service, String name) {
        this.service = service;
        this.name = name;
    }

    public static List<ServiceLoader.Provider<Object>> providers(Class<?> service, boolean includesClassPath) {
        Set<String> names = new LinkedHashSet<>();
        for (String name : Host.providers(service)) {
            names.add(name.replace('/', '.'));
        }
        String file = "META-INF/services/" + service.getName();
        int places = includesClassPath ? Host.resourcePlaces(file).length : 0;
        for (int place = 0; place < places; place++) {
            StringTokenizer lines = new StringTokenizer(new String(Host.resource(file, place), StandardCharsets.UTF_8), "\r\n");
            while (lines.hasMoreTokens()) {
                String line = lines.nextToken() + '#';
                names.add(line.substring(0, line.indexOf('#')).trim());
            }
        }
        names.remove("");
        List<ServiceLoader.Provider<Object>> providers = new ArrayList<>();
        for (String name : names) {
            providers.add(new Service(service, name));
        }
        return providers;
    }

    @Override
    public Class<?> type() {
        Class<?> type = Meta.find(name);
        if (type == null || !service.isAssignableFrom(type)) {
            throw failure(type == null ? "not found" : "not a subtype", null);
        }
        return type;
    }

    @Override
    public Object get() {
        try {
            Constructor<?> constructor = type().getConstructor();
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
