package interleaf.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;

/** Runs the interleaf command on a test, from a plain JVM. */
public final class Checker {
    private Checker() {}

    /** {@code arguments} are options and settings, as on the command line. */
    public static Result check(Launcher launcher, List<String> arguments) {
        try {
            Path folder = Files.createTempDirectory("interleaf");
            try {
                return checkIn(folder, launcher, arguments);
            } finally {
                delete(folder.toFile());
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private static Result checkIn(Path folder, Launcher launcher, List<String> arguments) throws IOException {
        Path config = folder.resolve("test.jpf");
        Path resultFile = folder.resolve("result.properties");
        Path reportFile = folder.resolve("report.txt");
        launcher.writeTo(folder);

        // These go in a file, as a class path can be too long for a command line.
        Properties settings = new Properties();
        settings.setProperty("target", launcher.className());
        settings.setProperty("target.entry", launcher.entry());
        settings.setProperty("classpath", classPath(folder, launcher.testClass().getClassLoader()));
        settings.setProperty("report.test_result.file", resultFile.toString());
        String javaHome = System.getProperty("java.home");
        if (!System.getProperty("java.specification.version").startsWith("1.")) {
            settings.setProperty("jdk", javaHome);
        }
        try (Writer writer = Files.newBufferedWriter(config, UTF_8)) {
            settings.store(writer, null);
        }

        List<String> command = new ArrayList<>(Arrays.asList(executable(), config.toString()));
        command.addAll(arguments);
        int status = run(new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(reportFile.toFile()));

        Properties values = new Properties();
        if (Files.exists(resultFile)) {
            try (Reader reader = Files.newBufferedReader(resultFile, UTF_8)) {
                values.load(reader);
            }
        }
        return new Result(status, values, new String(Files.readAllBytes(reportFile), UTF_8));
    }

    private static String executable() {
        String variable = System.getenv("INTERLEAF");
        return System.getProperty("interleaf.executable", variable == null ? "interleaf" : variable);
    }

    private static int run(ProcessBuilder command) {
        Process process;
        try {
            process = command.start();
        } catch (IOException problem) {
            throw new IllegalStateException("cannot start interleaf. Put it on the path, or name it in the system"
                    + " property interleaf.executable or the environment variable INTERLEAF.", problem);
        }
        try {
            return process.waitFor();
        } catch (InterruptedException timedOut) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the check was interrupted", timedOut);
        }
    }

    private static String classPath(Path launcherFolder, ClassLoader testLoader) {
        Set<String> entries = new LinkedHashSet<>();
        entries.add(launcherFolder.toString());
        for (ClassLoader loader = testLoader; loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader) {
                for (URL url : ((URLClassLoader) loader).getURLs()) {
                    if (url.getProtocol().equals("file")) {
                        entries.add(Paths.get(URI.create(url.toString().replace(" ", "%20"))).toString());
                    }
                }
            }
        }
        for (String property : new String[] {"java.class.path", "jdk.module.path"}) {
            entries.addAll(Arrays.asList(System.getProperty(property, "").split(File.pathSeparator)));
        }
        StringJoiner list = new StringJoiner(";");
        for (String entry : entries) {
            File file = new File(entry);
            if (!entry.isEmpty() && file.exists()) {
                list.add(file.getAbsolutePath().replace("`", "``").replace(",", "`,").replace(";", "`;"));
            }
        }
        return list.toString();
    }

    private static void delete(File file) {
        File[] children = file.listFiles();
        for (File child : children == null ? new File[0] : children) {
            delete(child);
        }
        file.delete();
    }
}
