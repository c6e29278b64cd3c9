package interleaf.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;

/**
 * A process that checks one test after another, and so loads JUnit and the project's classes once. It ends when this JVM
 * does, which closes its input.
 */
final class Server {
    private static final Deque<Server> IDLE = new ConcurrentLinkedDeque<>();

    private final Process process = Binary.start(Binary.command(Collections.singletonList("--test-server")).redirectErrorStream(true));
    private final BufferedReader answers = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));

    private Server() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::end));
    }

    /** Waits for the process, so that it does not outlive the build. */
    private void end() {
        try {
            process.getOutputStream().close();
            process.waitFor(5, TimeUnit.SECONDS);
        } catch (IOException | InterruptedException gone) {
            process.destroyForcibly();
        }
    }

    /** Tests that run side by side get a server each. */
    static Result ask(List<String> words) {
        Server idle = IDLE.poll();
        Server server = idle != null ? idle : new Server();
        try {
            Result result = server.converse(words);
            IDLE.push(server);
            return result;
        } catch (IOException problem) {
            server.process.destroyForcibly();
            throw new UncheckedIOException(problem);
        }
    }

    /** The request is one line of percent-encoded words. The answer is a properties file and then an empty line. */
    private Result converse(List<String> words) throws IOException {
        StringJoiner request = new StringJoiner(" ", "", "\n");
        for (String word : words) {
            request.add(URLEncoder.encode(word, "UTF-8").replace("+", "%20"));
        }
        process.getOutputStream().write(request.toString().getBytes(UTF_8));
        process.getOutputStream().flush();
        StringBuilder answer = new StringBuilder();
        for (String line = answers.readLine(); !"".equals(line) || answer.indexOf("version=") < 0; line = answers.readLine()) {
            if (line == null) {
                throw new IOException("interleaf ended without a result. Is it as new as this jar?\n" + answer);
            }
            answer.append(line).append('\n');
        }
        Properties values = new Properties();
        values.load(new StringReader(answer.substring(answer.indexOf("version="))));
        return new Result(Integer.parseInt(values.getProperty("status")), values, values.getProperty("report"));
    }
}
