package overlay.java.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;

public class RandomAccessFile_ {
    private static final int O_RDONLY = 1;

    private FileDescriptor_ fd;

    private void open0(String name, int mode) throws FileNotFoundException {
        if ((mode & O_RDONLY) != 0) {
            fd.open(name);
        } else {
            fd.open(name, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE);
        }
    }

    private int read0() throws IOException { return fd.read(); }
    private int readBytes(byte[] bytes, int start, int count) throws IOException { return fd.read(bytes, start, count); }
    private void write0(int value) throws IOException { fd.write(new byte[] {(byte) value}, 0, 1); }
    private void writeBytes(byte[] bytes, int start, int count) throws IOException { fd.write(bytes, start, count); }
    public long getFilePointer() throws IOException { return fd.position(); }
    private void seek0(long position) throws IOException { fd.file().position(position); }
    public long length() throws IOException { return fd.length(); }
    public void setLength(long length) throws IOException { fd.setLength(length); }
    public final FileChannel getChannel() { return fd.channel(); }
}
