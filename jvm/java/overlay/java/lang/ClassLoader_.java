package overlay.java.lang;

import interleaf.vm.Loader;
import interleaf.vm.Loaders;
import interleaf.vm.Modules;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import overlay.Added;
import overlay.Only;

public class ClassLoader_ {
    /** These two belong to `Loaders`. */
    @Added public int number;
    @Added public volatile Map<String, Class<?>> known;

    private ConcurrentHashMap<String, Object> parallelLockMap;

    native Package definePackage(Class<?> type);

    @Added public boolean isParallel() {
        return parallelLockMap != null;
    }

    public static ClassLoader getSystemClassLoader() {
        return Loader.APPLICATION;
    }

    static ClassLoader getBuiltinAppClassLoader() {
        return Loader.APPLICATION;
    }

    static ClassLoader getBuiltinPlatformClassLoader() {
        return Loader.PLATFORM;
    }

    static Class<?> defineClass1(
            ClassLoader loader, String name, byte[] bytes, int start, int length, ProtectionDomain domain, String source) {
        if (start < 0 || length < 0 || length > bytes.length - start) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return Loaders.define(loader, name, Arrays.copyOfRange(bytes, start, start + length), domain, false);
    }

    @Only(to = 11) private Class<?> findBootstrapClass(String name) {
        return Loaders.builtIn(null, name);
    }

    @Only(from = 17) private static Class<?> findBootstrapClass_(String name) {
        return Loaders.builtIn(null, name);
    }

    private Class<?> findLoadedClass0(String name) {
        ClassLoader self = (ClassLoader) (Object) this;
        return Loaders.isBuiltIn(self) ? Loaders.builtIn(self, name) : Loaders.known(self, name);
    }

    public final Module getUnnamedModule() {
        return Modules.UNNAMED;
    }
}
