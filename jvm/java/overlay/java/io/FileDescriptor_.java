package overlay.java.io;

import interleaf.vm.EmptyInput;
import interleaf.vm.Host;
import interleaf.vm.Vm;
import interleaf.vm.files.OpenFile;
import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.NonWritableChannelException;
import java.nio.file.OpenOption;

/** The three streams below keep their open file here. The standard descriptors have none. */
public class FileDescriptor_ {
    private int fd;
    private OpenFile file;

    private static long getHandle(int number) { return -1; }
    private static boolean getAppend(int number) { return false; }
    public void sync() {}

    void open(String name, OpenOption... options) throws FileNotFoundException {
        file = OpenFile.forStream(name, options);
        fd = Integer.MAX_VALUE;
    }

    private void close0() throws IOException {
        if (file != null) {
            file.close();
            fd = -1;
        }
    }

    FileChannel channel() {
        if (file == null) {
            throw Host.unsupported("the standard streams have no channels. Use System.in, System.out and System.err.");
        }
        return file;
    }

    OpenFile file() throws IOException {
        if (!channel().isOpen()) {
            throw new IOException("Stream Closed");
        }
        return file;
    }

    int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    int read(byte[] bytes, int start, int count) throws IOException {
        return file == null ? EmptyInput.INSTANCE.read() : file().read(ByteBuffer.wrap(bytes, start, count));
    }

    long length() throws IOException {
        return file == null ? 0 : file().size();
    }

    long position() throws IOException {
        return file == null ? 0 : file().position();
    }

    void write(byte[] bytes, int start, int count) throws IOException {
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
