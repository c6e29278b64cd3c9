package interleaf.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/** Runs the interleaf command on a test, from a plain JVM. */
public final class Checker {
    private Checker() {}

    /** Checks the JUnit test with this unique id. {@code options} are as on the command line. */
    public static Result checkTest(Class<?> type, String method, String id, List<String> options) {
        List<String> words = new ArrayList<>(Arrays.asList(id, type.getName(), method));
        words.add("--classpath=" + ThisJvm.classPath(type.getClassLoader()));
        Binary.ownJdk().ifPresent(home -> words.add("--jdk=" + home));
        words.addAll(ThisJvm.properties());
        words.addAll(options);
        return Server.ask(words);
    }

    /** Checks a method without parameters, on a new instance unless it is static. */
    public static Result checkMethod(Class<?> type, String method, List<String> options) {
        return check(type, "target.entry", method + "()V", options);
    }

    /** Checks that a class is linearizable. */
    public static Result checkClass(Class<?> type, List<String> options) {
        return check(type, "linearize", "true", options);
    }

    private static Result check(Class<?> type, String key, String value, List<String> options) {
        try {
            Path folder = Files.createTempDirectory("interleaf");
            try {
                return checkIn(folder, type, key, value, options);
            } finally {
                for (File file : folder.toFile().listFiles()) {
                    file.delete();
                }
                folder.toFile().delete();
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private static Result checkIn(Path folder, Class<?> type, String key, String value, List<String> options)
            throws IOException {
        Path config = folder.resolve("test.jpf");
        Path resultFile = folder.resolve("result.properties");
        Path reportFile = folder.resolve("report.txt");

        // These go in a file, as a class path can be too long for a command line.
        Properties settings = new Properties();
        settings.setProperty("target", type.getName());
        settings.setProperty(key, value);
        settings.setProperty("classpath", ThisJvm.classPath(type.getClassLoader()));
        settings.setProperty("report.test_result.file", resultFile.toString());
        Binary.ownJdk().ifPresent(home -> settings.setProperty("jdk", home));
        try (Writer writer = Files.newBufferedWriter(config, UTF_8)) {
            settings.store(writer, null);
        }

        List<String> words = new ArrayList<>(ThisJvm.properties());
        words.add(config.toString());
        words.addAll(options);
        int status = waitFor(Binary.start(Binary.command(words).redirectErrorStream(true).redirectOutput(reportFile.toFile())));

        Properties values = new Properties();
        if (Files.exists(resultFile)) {
            try (Reader reader = Files.newBufferedReader(resultFile, UTF_8)) {
                values.load(reader);
            }
        }
        return new Result(status, values, new String(Files.readAllBytes(reportFile), UTF_8));
    }

    private static int waitFor(Process process) {
        try {
            return process.waitFor();
        } catch (InterruptedException timedOut) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the check was interrupted", timedOut);
        }
    }
}
