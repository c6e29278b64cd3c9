package overlay.java.io;

import interleaf.vm.EmptyInput;
import interleaf.vm.Host;
import interleaf.vm.Vm;
import interleaf.vm.files.OpenFile;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.NonWritableChannelException;
import java.nio.file.OpenOption;
import overlay.Added;

/** The three streams below keep their open file here. The standard descriptors have none. */
public class FileDescriptor_ {
    private int fd;
    @Added private OpenFile file;

    private static long getHandle(int number) { return -1; }
    private static boolean getAppend(int number) { return false; }

    public void sync() throws SyncFailedException {
        if (fd == -1 || file != null && !file.isOpen()) {
            throw new SyncFailedException("sync failed");
        }
    }

    @Added void open(String name, OpenOption... options) throws FileNotFoundException {
        file = OpenFile.forStream(name, options);
        fd = Integer.MAX_VALUE;
    }

    private void close0() throws IOException {
        if (file != null) {
            file.closeStream();
            fd = -1;
        }
    }

    @Added FileChannel channel() {
        if (file == null) {
            throw Host.unsupported("the standard streams have no channels. Use System.in, System.out and System.err.");
        }
        return file.asChannel();
    }

    @Added OpenFile file() throws IOException {
        if (!(file != null ? file : channel()).isOpen()) {
            throw new IOException("Stream Closed");
        }
        return file;
    }

    @Added int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Added int read(byte[] bytes, int start, int count) throws IOException {
        return file == null ? EmptyInput.INSTANCE.read() : file().read(ByteBuffer.wrap(bytes, start, count));
    }

    @Added long length() throws IOException {
        return file == null ? 0 : file().size();
    }

    @Added void setLength(long length) throws IOException {
        try {
            if (length >= 0) {
                file().setLength(length);
                return;
            }
        } catch (NonWritableChannelException readOnly) {
            // The system refuses both in the same way.
        }
        throw new IOException("Invalid argument");
    }

    @Added long position() throws IOException {
        return file == null ? 0 : file().position();
    }

    @Added void write(byte[] bytes, int start, int count) throws IOException {
        if (file == null) {
            Vm.print(new String(bytes, start, count), false);
            return;
        }
        try {
            file().write(ByteBuffer.wrap(bytes, start, count));
        } catch (NonWritableChannelException readOnly) {
            throw new IOException("Bad file descriptor");
        }
    }
}

class FileCleanable_ {
    static {}

    static void register(FileDescriptor descriptor) {}
}
