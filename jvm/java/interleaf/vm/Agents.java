package interleaf.vm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import overlay.java.lang.Class_;

/** What an agent is given. Its transformers see a class when it asks for that, and not when one is loaded. */
public final class Agents implements Instrumentation {
    private static final List<ClassFileTransformer> TRANSFORMERS = new CopyOnWriteArrayList<>();
    /** The files that `redefineClasses` has put in the place of the first. */
    private static final Map<Class<?>, byte[]> REPLACED = new HashMap<>();

    private static Error unsupported(String what) {
        return Host.unsupported("an agent cannot " + what + ". Leave the agent out of the check.");
    }

    @Override
    public void addTransformer(ClassFileTransformer transformer, boolean canRetransform) {
        if (!canRetransform) {
            throw unsupported("transform classes as they are loaded");
        }
        TRANSFORMERS.add(transformer);
    }

    @Override
    public void retransformClasses(Class<?>... types) throws UnmodifiableClassException {
        for (Class<?> type : types) {
            transform(type, null);
        }
    }

    @Override
    public void redefineClasses(ClassDefinition... definitions) throws UnmodifiableClassException {
        for (ClassDefinition definition : definitions) {
            transform(definition.getDefinitionClass(), definition.getDefinitionClassFile().clone());
        }
    }

    private static synchronized void transform(Class<?> type, byte[] replacement) throws UnmodifiableClassException {
        byte[] file = replacement != null ? replacement : REPLACED.isEmpty() ? null : REPLACED.get(type);
        file = file != null ? file : Meta.fileForAgents(type);
        if (file == null) {
            throw new UnmodifiableClassException(type.getName());
        }
        for (ClassFileTransformer transformer : TRANSFORMERS) {
            byte[] changed;
            try {
                String name = type.getName().replace('.', '/');
                changed = transformer.transform(type.getModule(), type.getClassLoader(), name, type, type.getProtectionDomain(), file.clone());
            } catch (Throwable ignoredAsOnAJvm) {
                changed = null;
            }
            file = changed != null ? changed : file;
        }
        ((Class_) (Object) type).version = Meta.addVersion(type, file);
        if (replacement != null) {
            REPLACED.put(type, replacement);
        }
    }

    /** Defines the classes of a jar at once, but for those that the loader has already. */
    public static void append(ClassLoader loader, JarFile jar) {
        Map<String, byte[]> files = new TreeMap<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            String name = entry.getName().replace('/', '.');
            if (name.endsWith(".class") && !name.startsWith("META-INF.") && !name.equals("module-info.class")) {
                try (InputStream stream = jar.getInputStream(entry)) {
                    files.put(name.substring(0, name.lastIndexOf('.')), stream.readAllBytes());
                } catch (IOException unreadable) {
                    throw new UncheckedIOException(unreadable);
                }
            }
        }
        files.keySet().forEach(name -> defineAfterSupertypes(loader, name, files));
    }

    private static void defineAfterSupertypes(ClassLoader loader, String name, Map<String, byte[]> files) {
        if (files.containsKey(name) && Loaders.builtIn(Loader.APPLICATION, name) == null) {
            String[] header = Meta.header(files.get(name));
            for (int i = 1; i < header.length; i++) {
                defineAfterSupertypes(loader, header[i], files);
            }
            Loaders.define(loader, name, files.get(name), null, false);
        }
    }

    /** The JDK's classes are all open, and all read each other. */
    @Override
    public void redefineModule(Module module, Set<Module> reads, Map<String, Set<Module>> exports, Map<String, Set<Module>> opens,
            Set<Class<?>> uses, Map<Class<?>, List<Class<?>>> provides) {}

    @Override public void addTransformer(ClassFileTransformer transformer) { addTransformer(transformer, false); }
    @Override public boolean removeTransformer(ClassFileTransformer transformer) { return TRANSFORMERS.remove(transformer); }
    @Override public void appendToBootstrapClassLoaderSearch(JarFile jar) { append(null, jar); }
    @Override public void appendToSystemClassLoaderSearch(JarFile jar) { append(Loader.APPLICATION, jar); }
    @Override public boolean isModifiableClass(Class<?> type) { return Meta.fileForAgents(type) != null; }
    @Override public boolean isModifiableModule(Module module) { return true; }
    @Override public boolean isRedefineClassesSupported() { return true; }
    @Override public boolean isRetransformClassesSupported() { return true; }
    @Override public boolean isNativeMethodPrefixSupported() { return false; }
    @Override public void setNativeMethodPrefix(ClassFileTransformer transformer, String prefix) { throw new UnsupportedOperationException(); }
    @Override public Class<?>[] getAllLoadedClasses() { throw unsupported("list the loaded classes"); }
    @Override public Class<?>[] getInitiatedClasses(ClassLoader loader) { throw unsupported("list the loaded classes"); }
    @Override public long getObjectSize(Object object) { throw unsupported("measure objects"); }
}
