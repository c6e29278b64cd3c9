import java.io.IOException;
import java.nio.file.*;
import java.util.*;

/** A program's class files. Each run gets a loader of its own, and so new static fields and initialisers. */
final class Classes {
    private final String program;
    private final Map<String, byte[]> files = new HashMap<>();

    Classes(String program) throws IOException {
        this.program = program;
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(Path.of("."), program + "{,$*}.class")) {
            for (Path path : paths) {
                files.put(path.getFileName().toString().replace(".class", ""), Files.readAllBytes(path));
            }
        }
    }

    /** Gives the main class, not yet initialised. */
    Class<?> loadAfresh() throws ClassNotFoundException {
        ClassLoader loader = new ClassLoader() {
            @Override
            protected synchronized Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
                byte[] bytes = files.get(name);
                if (bytes == null) {
                    return super.loadClass(name, resolves);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        };
        return loader.loadClass(program);
    }
}
