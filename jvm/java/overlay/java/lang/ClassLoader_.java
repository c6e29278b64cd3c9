package overlay.java.lang;

import interleaf.vm.Loader;
import interleaf.vm.Meta;
import interleaf.vm.Modules;

/** All classes share one name space, so a loader can only pass requests on. */
public class ClassLoader_ {
    private ClassLoader parent;

    protected native Class<?> findClass(String name) throws ClassNotFoundException;
    native Package definePackage(Class<?> type);

    public static ClassLoader getSystemClassLoader() {
        return Loader.APPLICATION;
    }

    static ClassLoader getBuiltinAppClassLoader() {
        return Loader.APPLICATION;
    }

    static ClassLoader getBuiltinPlatformClassLoader() {
        return Loader.PLATFORM;
    }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        try {
            return (parent != null ? parent : Loader.PLATFORM).loadClass(name);
        } catch (ClassNotFoundException notInherited) {
            return findClass(name);
        }
    }

    private Class<?> findLoadedClass0(String name) {
        return null;
    }

    public final Module getUnnamedModule() {
        return Modules.UNNAMED;
    }
}
