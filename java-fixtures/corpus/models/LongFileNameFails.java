// expect: exception
// java: 11
// A file's name has at most 255 bytes.
import java.nio.file.*;

public class LongFileNameFails {
    public static void main(String[] args) throws Exception {
        Files.writeString(Files.createTempDirectory("cache").resolve("key".repeat(100)), "value");
    }
}
