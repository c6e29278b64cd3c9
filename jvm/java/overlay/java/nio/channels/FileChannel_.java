package overlay.java.nio.channels;

import interleaf.vm.files.Provider;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;

public class FileChannel_ {
    public static FileChannel open(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return Provider.of(path).newFileChannel(path, options, attributes);
    }
}
