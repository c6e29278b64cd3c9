package interleaf.vm;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Objects;

/** The built-in class loaders. The machine keeps the classes of their files. */
public final class Loader extends ClassLoader {
    public static final ClassLoader PLATFORM = new Loader("platform", null);
    public static final ClassLoader APPLICATION = new Loader("app", PLATFORM);
    /** A thread's context class loader, once it has been set to null. */
    public static final ClassLoader NONE = new Loader("none", null);

    private Loader(String name, ClassLoader parent) {
        super(name, parent);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> type = Loaders.builtIn(this, name);
        if (type == null || type.isArray()) {
            throw new ClassNotFoundException(name);
        }
        return type;
    }

    @Override
    public URL getResource(String name) {
        Enumeration<URL> all = getResources(name);
        return all.hasMoreElements() ? all.nextElement() : null;
    }

    @Override
    public Enumeration<URL> getResources(String name) {
        List<URL> urls = new ArrayList<>();
        String[] places = Host.resourcePlaces(Objects.requireNonNull(name));
        for (int i = 0; i < places.length; i++) {
            if (this == APPLICATION || places[i].isEmpty()) {
                urls.add(new Resource(name, i).url(places[i]));
            }
        }
        return Collections.enumeration(urls);
    }

    @Override
    public InputStream getResourceAsStream(String name) {
        String[] places = Host.resourcePlaces(Objects.requireNonNull(name));
        boolean isFound = places.length > 0 && (this == APPLICATION || places[0].isEmpty());
        return isFound ? new ByteArrayInputStream(Host.resource(name, 0)) : null;
    }
}
