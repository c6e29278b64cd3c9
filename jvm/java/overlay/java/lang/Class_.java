package overlay.java.lang;

import interleaf.vm.Loader;
import interleaf.vm.Loaders;
import interleaf.vm.Meta;
import interleaf.vm.Modules;
import interleaf.vm.Orders;
import interleaf.vm.Resource;
import interleaf.vm.Vm;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import overlay.Added;
import overlay.Only;
import overlay.sun.reflect.annotation.AnnotationType_;

public class Class_ {
    private SoftReference<Class$ReflectionData_> reflectionData;
    private Class$AnnotationData_ annotationData;
    private AnnotationType_ annotationType;
    private Object[] enumConstants;

    /** Null unless the program has defined this class. */
    @Added public Loaders.Defined defined;
    /** 0 until an agent changes the class, and then the number of its code. */
    @Added public int version;

    @Added private ClassLoader finder() {
        ClassLoader own = getClassLoader0();
        return own != null ? own : Loader.APPLICATION;
    }

    @Added private Class<?> self() {
        return (Class<?>) (Object) this;
    }

    private static Class<?> forName0(String name, boolean initialize, ClassLoader loader, Class<?> caller)
            throws ClassNotFoundException {
        Class<?> type = Loaders.load(loader, name);
        if (initialize) {
            Vm.ensureInitialized(type);
        }
        return type;
    }

    /** The JDK's own modules have several loaders, so its classes may name any class. */
    public static Class<?> forName(String name) throws ClassNotFoundException {
        Loaders.Defined caller = Loaders.defined(Vm.callerClass());
        Class<?> type = Loaders.load(caller == null ? Loader.APPLICATION : caller.loader, name);
        Vm.ensureInitialized(type);
        return type;
    }

    public static Class<?> forName(Module module, String name) {
        Class<?> type = Meta.find(name);
        return type != null && type.getModule() == module ? type : null;
    }

    public ClassLoader getClassLoader() {
        return getClassLoader0();
    }

    ClassLoader getClassLoader0() {
        Loaders.Defined defined = Loaders.defined(self());
        return defined != null ? defined.loader : Meta.isOnClassPath(self()) ? Loader.APPLICATION : null;
    }

    public Module getModule() {
        return Meta.isOnClassPath(self()) ? Modules.UNNAMED : Modules.LIBRARY;
    }

    public Package getPackage() {
        return ((ClassLoader_) (Object) finder()).definePackage(self());
    }

    public ProtectionDomain getProtectionDomain() {
        Loaders.Defined defined = Loaders.defined(self());
        if (defined != null && defined.domain != null) {
            return defined.domain;
        }
        return new ProtectionDomain(new CodeSource(Resource.root(self()), (CodeSigner[]) null), null);
    }

    private native String resolveName(String name);

    /** A class of the JDK does not see the class path. */
    @Added private ClassLoader resources$() {
        ClassLoader own = getClassLoader0();
        return own != null ? own : Loader.PLATFORM;
    }

    public URL getResource(String name) {
        return resources$().getResource(resolveName(name));
    }

    public InputStream getResourceAsStream(String name) {
        return resources$().getResourceAsStream(resolveName(name));
    }

    private native Method[] getMethods$original();
    private native Method[] getDeclaredMethods$original();
    private native Constructor<?>[] getConstructors$original();
    private native Constructor<?>[] getDeclaredConstructors$original();

    public Method[] getMethods() { return listed$(getMethods$original(), Vm.callerClass()); }
    public Method[] getDeclaredMethods() { return listed$(getDeclaredMethods$original(), Vm.callerClass()); }
    public Constructor<?>[] getConstructors() { return listed$(getConstructors$original(), Vm.callerClass()); }
    public Constructor<?>[] getDeclaredConstructors() { return listed$(getDeclaredConstructors$original(), Vm.callerClass()); }

    @Added private static <T> T[] listed$(T[] members, Class<?> caller) {
        return Meta.isOnClassPath(caller) ? Orders.asListed(members) : members;
    }

    @Only(from = 17) public native boolean isSealed();
    @Only(from = 17) public native boolean isHidden();
    public native boolean isEnum();

    Object[] getEnumConstantsShared() {
        Object[] constants = enumConstants;
        if (constants == null && isEnum()) {
            enumConstants = constants = Meta.enumValues(self());
        }
        return constants;
    }

    // The library fills these three caches by compare-and-set. As plain writes, the machine can leave them out.

    private Class$ReflectionData_ newReflectionData(SoftReference<Class$ReflectionData_> old, int redefinitions) {
        Class$ReflectionData_ data = Vm.allocate(Class$ReflectionData_.class);
        reflectionData = new SoftReference<>(data);
        return data;
    }

    private native Class$AnnotationData_ createAnnotationData(int redefinitions);

    private Class$AnnotationData_ annotationData() {
        Class$AnnotationData_ data = annotationData;
        if (data == null) {
            annotationData = data = createAnnotationData(0);
        }
        return data;
    }

    boolean casAnnotationType(AnnotationType_ old, AnnotationType_ type) {
        annotationType = type;
        return true;
    }
}

class Class$ReflectionData_ {}

class Class$AnnotationData_ {}
