// expect: exception
// java: 11
// A folder does not list its files by name, nor by age.
import java.nio.file.*;
import java.util.stream.*;

public class FolderListsInAnyOrder {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("parts");
        for (String name : new String[] {"a", "b", "c"}) {
            Files.writeString(folder.resolve(name), name);
        }
        try (Stream<Path> parts = Files.list(folder)) {
            assert parts.findFirst().get().endsWith("a") || folder.toFile().list()[0].equals("a");
        }
    }
}
