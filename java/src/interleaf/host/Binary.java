package interleaf.host;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.jar.JarEntry;

/** Finds the interleaf command: where the user names it, else in the jar {@code interleaf-binaries}, else on the path. */
public final class Binary {
    private static final String SYSTEM = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    private static final String FILE = SYSTEM.startsWith("windows") ? "interleaf.exe" : "interleaf";

    private Binary() {}

    /** The command with these arguments. */
    public static ProcessBuilder command(List<String> arguments) {
        List<String> words = new ArrayList<>(arguments);
        words.add(0, executable());
        return new ProcessBuilder(words);
    }

    public static Process start(ProcessBuilder command) {
        try {
            return command.start();
        } catch (IOException problem) {
            throw new IllegalStateException("cannot start interleaf for " + platform() + ". Put it on the path, or name it in the system"
                    + " property interleaf.executable or the environment variable INTERLEAF.", problem);
        }
    }

    /** The entries that exist, as the key {@code classpath} takes them. */
    public static String pathList(Collection<String> entries) {
        StringJoiner list = new StringJoiner(";");
        for (String entry : entries) {
            File file = new File(entry);
            if (!entry.isEmpty() && file.exists()) {
                list.add(file.getAbsolutePath().replace("`", "``").replace(",", "`,").replace(";", "`;"));
            }
        }
        return list.toString();
    }

    /** The home of this JVM, for the key {@code jdk}. It is empty on Java 8, whose class library interleaf cannot run. */
    public static Optional<String> ownJdk() {
        boolean isTooOld = System.getProperty("java.specification.version").startsWith("1.");
        return isTooOld ? Optional.empty() : Optional.of(System.getProperty("java.home"));
    }

    private static String executable() {
        String named = System.getProperty("interleaf.executable", System.getenv("INTERLEAF"));
        URL packed = Binary.class.getResource("/interleaf/bin/" + platform() + "/" + FILE);
        try {
            return named != null ? named : packed != null ? unpacked(packed.openConnection()).toString() : "interleaf";
        } catch (IOException problem) {
            throw new UncheckedIOException("cannot unpack interleaf. Set INTERLEAF_CACHE to a folder that can be written.", problem);
        }
    }

    /** Such as {@code linux-x86_64} or {@code macos-aarch64}. */
    private static String platform() {
        String system = SYSTEM.startsWith("mac") ? "macos" : SYSTEM.split(" ")[0];
        return system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
    }

    /** It goes into a folder of the user's own, where nobody else can put another program in its place. */
    private static Path unpacked(URLConnection packed) throws IOException {
        JarEntry entry = ((JarURLConnection) packed).getJarEntry();
        String chosen = System.getenv("INTERLEAF_CACHE");
        Path cache = chosen != null && !chosen.isEmpty() ? Paths.get(chosen) : Paths.get(System.getProperty("user.home"), ".cache", "interleaf");
        Path file = cache.resolve("bin-" + Long.toHexString(entry.getCrc()) + "-" + entry.getSize()).resolve(FILE).toAbsolutePath();
        if (!Files.exists(file)) {
            Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), FILE, ".part");
            try (InputStream bytes = packed.getInputStream()) {
                Files.copy(bytes, partial, StandardCopyOption.REPLACE_EXISTING);
                partial.toFile().setExecutable(true);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException problem) {
                Files.deleteIfExists(partial);
                // Another JVM may have been first, and be running it.
                if (!Files.exists(file)) {
                    throw problem;
                }
            }
        }
        return file;
    }
}
