package overlay.jdk.internal.loader;

import interleaf.vm.Loader;

public class ClassLoaders_ {
    static {}

    public static ClassLoader platformClassLoader() {
        return Loader.PLATFORM;
    }

    public static ClassLoader appClassLoader() {
        return Loader.APPLICATION;
    }
}
