// expect: exception
// java: 11
// APPEND and TRUNCATE_EXISTING may not be given together.
import java.nio.file.*;

public class AppendWithTruncateFails {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("data", null);
        Files.writeString(file, "a", StandardOpenOption.APPEND, StandardOpenOption.TRUNCATE_EXISTING);
    }
}
