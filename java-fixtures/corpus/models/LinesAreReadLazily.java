// expect: exception
// java: 11
// Files.lines reads only when the stream is used, by which time the file is empty.
import java.nio.file.*;
import java.util.stream.*;

public class LinesAreReadLazily {
    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempFile("data", null), "a\nb\n");
        try (Stream<String> lines = Files.lines(file)) {
            Files.writeString(file, "");
            assert lines.count() == 2;
        }
    }
}
