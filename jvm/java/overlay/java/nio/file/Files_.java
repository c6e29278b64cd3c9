package overlay.java.nio.file;

import interleaf.vm.files.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.spi.FileSystemProvider;

public class Files_ {
    private static FileSystemProvider provider(Path path) {
        return Provider.of(path);
    }

    /** The original turns interrupts off only for the JDK's own kind of channel. */
    public static byte[] readAllBytes(Path path) throws IOException {
        try (InputStream stream = Files.newInputStream(path)) {
            return stream.readAllBytes();
        }
    }

    /** The original does not ask `provider`. */
    public static DirectoryStream<Path> newDirectoryStream(Path folder, String glob) throws IOException {
        PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
        return Files.newDirectoryStream(folder, entry -> matcher.matches(entry.getFileName()));
    }
}
