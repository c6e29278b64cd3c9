package interleaf.vm;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import overlay.java.lang.ClassLoader_;
import overlay.java.lang.Class_;

/** What a JVM remembers of class loaders: the classes that each has defined or has given when it was asked. */
public final class Loaders {
    private static int numbered;

    private Loaders() {}

    /** Belongs to the `Class` of a class that the program has defined. */
    public static final class Defined {
        public final ClassLoader loader;
        public final ProtectionDomain domain;
        private final String[] names;
        /** For each name, whether the loader has been asked for it. */
        private final boolean[] asked;

        private Defined(ClassLoader loader, ProtectionDomain domain, String[] names) {
            this.loader = loader;
            this.domain = domain;
            this.names = names;
            asked = new boolean[names.length];
        }
    }

    /** Null for a class of the JDK or of the class path. */
    public static Defined defined(Class<?> type) {
        Class<?> definer = Meta.definer(type);
        return definer == null ? null : ((Class_) (Object) definer).defined;
    }

    public static boolean isBuiltIn(ClassLoader loader) {
        return loader == null || loader instanceof Loader;
    }

    /** As a JVM sees it, for which a protected nested class is public. */
    public static boolean isPublic(Class<?> type) {
        return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
    }

    public static boolean sees(ClassLoader loader, Class<?> type) {
        try {
            return loader == type.getClassLoader() || load(loader, type.getName()) == type;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    /** The built-in loaders share one name space. */
    private static ClassLoader_ keeper(ClassLoader loader) {
        return (ClassLoader_) (Object) (isBuiltIn(loader) ? Loader.PLATFORM : loader);
    }

    /** Null if the loader has neither defined nor given a class of this name. */
    public static Class<?> known(ClassLoader loader, String name) {
        Map<String, Class<?>> known = keeper(loader).known;
        return known == null ? null : known.get(name);
    }

    /** Gives the class that the name meant before, if any. */
    private static synchronized Class<?> record(ClassLoader loader, String name, Class<?> type) {
        if (keeper(loader).known == null) {
            keeper(loader).known = new ConcurrentHashMap<>();
        }
        return keeper(loader).known.putIfAbsent(name, type);
    }

    /** What a built-in loader has under a name, or null. */
    public static Class<?> builtIn(ClassLoader loader, String name) {
        Class<?> type = Meta.find(name);
        type = type != null ? type : known(null, name);
        return type != null && (loader == Loader.APPLICATION || type.getClassLoader() != Loader.APPLICATION) ? type : null;
    }

    /** As a JVM asks a loader for a class or an array. */
    public static Class<?> load(ClassLoader loader, String name) throws ClassNotFoundException {
        Class<?> type;
        if (name.startsWith("[[") || name.startsWith("[L") && name.endsWith(";")) {
            String component = name.startsWith("[[") ? name.substring(1) : name.substring(2, name.length() - 1);
            type = Array.newInstance(load(loader, component), 0).getClass();
        } else if (isBuiltIn(loader) || name.startsWith("[")) {
            type = builtIn(loader, name);
        } else {
            type = ask(loader, name);
        }
        if (type == null) {
            throw new ClassNotFoundException(name);
        }
        return type;
    }

    private static Class<?> ask(ClassLoader loader, String name) throws ClassNotFoundException {
        Class<?> type = known(loader, name);
        if (type != null || name.indexOf('/') >= 0) {
            return type;
        }
        synchronized (keeper(loader).isParallel() ? new Object() : loader) {
            type = loader.loadClass(name);
        }
        if (type == null || !type.getName().equals(name)) {
            return null;
        }
        Class<?> earlier = record(loader, name, type);
        return earlier != null ? earlier : type;
    }

    /** Runs before each use of a class by one that a loader of the program's has defined. */
    public static void resolve(Class<?> host, int name) {
        Defined defined = ((Class_) (Object) host).defined;
        if (defined.asked[name]) {
            return;
        }
        Class<?> meaning;
        try {
            meaning = load(defined.loader, defined.names[name]);
        } catch (ClassNotFoundException absent) {
            meaning = null;
        }
        Meta.bind(host, name, meaning);
        defined.asked[name] = true;
    }

    /** In the package and the loader of another class. */
    public static Class<?> defineBeside(Class<?> neighbour, byte[] file, boolean isHidden) {
        String name = Meta.header(file)[0];
        if (!name.substring(0, Math.max(name.lastIndexOf('.'), 0)).equals(neighbour.getPackageName())) {
            throw new IllegalArgumentException(name + " not in same package as lookup class");
        }
        return define(neighbour.getClassLoader(), name, file, neighbour.getProtectionDomain(), isHidden);
    }

    /** `name` may be null. */
    public static Class<?> define(ClassLoader loader, String name, byte[] file, ProtectionDomain domain, boolean isHidden) {
        String[] header = Meta.header(file);
        if (name != null && !name.replace('/', '.').equals(header[0])) {
            throw new NoClassDefFoundError(name.replace('.', '/') + " (wrong name: " + header[0].replace('.', '/') + ")");
        }
        String[] names = Meta.namesIn(file);
        Class<?>[] known = new Class<?>[names.length];
        for (int i = 0; i < names.length && isBuiltIn(loader); i++) {
            known[i] = known(loader, names[i]);
        }
        for (int i = 1; i < header.length; i++) {
            int index = Arrays.asList(names).indexOf(header[i]);
            try {
                if (index >= 0) {
                    known[index] = load(loader, header[i]);
                }
            } catch (ClassNotFoundException absent) {
                throw (Error) new NoClassDefFoundError(header[i].replace('.', '/')).initCause(absent);
            }
        }
        synchronized (Loaders.class) {
            if (!isHidden && known(loader, header[0]) != null) {
                throw new LinkageError("loader attempted duplicate class definition for " + header[0] + ".");
            }
            if (!isBuiltIn(loader) && keeper(loader).number == 0) {
                keeper(loader).number = ++numbered;
            }
            Class<?> type = Meta.define(keeper(loader).number, isHidden ? ++numbered : 0, file, known);
            ((Class_) (Object) type).defined = new Defined(loader, domain, names);
            if (!isHidden) {
                record(loader, header[0], type);
            }
            return type;
        }
    }
}
