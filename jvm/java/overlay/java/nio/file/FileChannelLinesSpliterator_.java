package overlay.java.nio.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

class FileChannelLinesSpliterator_ {
    private FileChannel fc;
    private int fence;

    /** It is only searched for line ends to split at, so a copy will do. */
    private ByteBuffer getMappedByteBuffer() {
        ByteBuffer copy = ByteBuffer.allocate(fence);
        try {
            fc.read(copy, 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return copy.clear();
    }
}
