// expect: exception
// java: 11
// A closed directory stream has no iterator.
import java.nio.file.*;

public class ClosedDirectoryStreamFails {
    public static void main(String[] args) throws Exception {
        DirectoryStream<Path> entries = Files.newDirectoryStream(Files.createTempDirectory("data"));
        entries.close();
        entries.iterator();
    }
}
