// expect: ok
// java: 11
// jdk: 17
// options: +listener=.listener.PreciseRaceDetector
// Each thread has a stream of its own; the cache of class descriptions races on purpose.
import java.io.*;

public class NoRaceInSerialization {
    static void write() {
        try {
            new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void main(String[] args) {
        new Thread(NoRaceInSerialization::write).start();
        write();
    }
}
