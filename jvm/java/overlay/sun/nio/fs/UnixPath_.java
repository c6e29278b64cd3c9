package overlay.sun.nio.fs;

import interleaf.vm.Host;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

public class UnixPath_ {
    public Path toRealPath(LinkOption... options) throws IOException {
        Path path = (Path) (Object) this;
        Files.size(path);
        return path.toAbsolutePath().normalize();
    }

    public URI toUri() {
        return URI.create("file://" + ((Path) (Object) this).toFile().toURI().getRawPath());
    }
}

class UnixNativeDispatcher_ {
    static {}

    static byte[] getcwd() {
        return Host.property("user.dir").getBytes();
    }
}
