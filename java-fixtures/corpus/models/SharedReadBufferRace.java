// expect: race
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// Two streams read into one buffer, and no lock orders them.
import java.io.*;
import java.nio.file.*;

public class SharedReadBufferRace {
    static final byte[] BUFFER = new byte[2];

    static void read(File file) {
        try (InputStream in = new FileInputStream(file)) {
            in.read(BUFFER);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        File file = Files.write(Files.createTempFile("data", null), new byte[] {1, 2}).toFile();
        new Thread(() -> read(file)).start();
        read(file);
    }
}
