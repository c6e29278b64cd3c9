package overlay.java.io;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;

public class FileOutputStream_ {
    private FileDescriptor_ fd;

    private void open0(String name, boolean appends) throws FileNotFoundException {
        OpenOption start = appends ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING;
        fd.open(name, StandardOpenOption.WRITE, StandardOpenOption.CREATE, start);
    }

    private void write(int value, boolean appends) throws IOException { fd.write(new byte[] {(byte) value}, 0, 1); }
    private void writeBytes(byte[] bytes, int start, int count, boolean appends) throws IOException { fd.write(bytes, start, count); }
    public FileChannel getChannel() { return fd.channel(); }
}
