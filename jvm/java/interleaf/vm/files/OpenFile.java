package interleaf.vm.files;

import interleaf.vm.Host;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** An open file, behind a stream or as a channel. Each operation is atomic, as a system call is. */
public final class OpenFile extends FileChannel {
    private final Disk.Node node;
    private final boolean reads;
    private final boolean writes;
    private final boolean appends;
    private final Cursor cursor;
    /** The stream behind this channel. It is null in a stream, which takes no notice of interrupts. */
    private final OpenFile stream;

    /** What a stream shares with its channel. */
    private static final class Cursor {
        long position;
        OpenFile channel;
    }

    public OpenFile(File file, Set<? extends OpenOption> options) throws IOException {
        cursor = new Cursor();
        stream = null;
        appends = options.contains(StandardOpenOption.APPEND);
        writes = appends || options.contains(StandardOpenOption.WRITE);
        reads = !writes || options.contains(StandardOpenOption.READ);
        if (appends && (reads || options.contains(StandardOpenOption.TRUNCATE_EXISTING))) {
            throw new IllegalArgumentException((reads ? "READ + APPEND" : "APPEND + TRUNCATE_EXISTING") + " not allowed");
        }
        synchronized (Disk.class) {
            if (writes && options.contains(StandardOpenOption.CREATE_NEW)) {
                Disk.create(file, false);
            }
            node = Disk.open(file, writes, writes && options.contains(StandardOpenOption.CREATE));
            if (writes && options.contains(StandardOpenOption.TRUNCATE_EXISTING)) {
                setLength(0);
            }
            if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
                Disk.delete(file);
            }
        }
    }

    private OpenFile(OpenFile stream) {
        this.stream = stream;
        node = stream.node;
        reads = stream.reads;
        writes = stream.writes;
        appends = stream.appends;
        cursor = stream.cursor;
    }

    /** The same file, as a channel that an interrupt closes. */
    public FileChannel asChannel() {
        synchronized (Disk.class) {
            return cursor.channel = cursor.channel != null ? cursor.channel : new OpenFile(this);
        }
    }

    /** Fails as the streams of `java.io` do. */
    public static OpenFile forStream(String name, OpenOption... options) throws FileNotFoundException {
        try {
            OpenFile file = new OpenFile(new File(name), new HashSet<>(Arrays.asList(options)));
            if (file.node.bytes == null) {
                throw new FileSystemException(name, null, "Is a directory");
            }
            return file;
        } catch (IOException failure) {
            String reason = ((FileSystemException) failure).getReason();
            throw new FileNotFoundException(name + " (" + (reason != null ? reason : "No such file or directory") + ")");
        }
    }

    private void checkOpen() throws IOException {
        if (!isOpen() || stream != null && !stream.isOpen()) {
            throw new ClosedChannelException();
        } else if (stream != null && Thread.currentThread().isInterrupted()) {
            close();
            throw new ClosedByInterruptException();
        }
    }

    private void checkWritable() throws IOException {
        checkOpen();
        if (!writes) {
            throw new NonWritableChannelException();
        }
    }

    public void setLength(long length) throws IOException {
        checkWritable();
        if (length > Integer.MAX_VALUE / 2) {
            throw Host.unsupported("a file of " + length + " bytes is too large to keep in the state");
        }
        synchronized (Disk.class) {
            if (length > node.bytes.length || length < node.size) {
                node.bytes = Arrays.copyOf(Arrays.copyOf(node.bytes, (int) Math.min(length, node.size)), 2 * (int) length);
            }
            node.size = (int) length;
            node.details = node.details.written();
            cursor.position = Math.min(cursor.position, length);
        }
    }

    /** The caller's buffer is used outside the disk's lock, which would hide a race on it. */
    private int read(ByteBuffer target, long start, boolean moves) throws IOException {
        checkOpen();
        if (!reads) {
            throw new NonReadableChannelException();
        } else if (start < 0 || target.isReadOnly()) {
            throw new IllegalArgumentException(start < 0 ? "Negative position" : "Read-only buffer");
        }
        int room = target.remaining();
        byte[] bytes;
        synchronized (Disk.class) {
            if (node.bytes == null) {
                throw new IOException("Is a directory");
            }
            long from = moves ? cursor.position : start;
            if (from >= node.size) {
                return room > 0 ? -1 : 0;
            }
            bytes = Arrays.copyOfRange(node.bytes, (int) from, (int) Math.min(from + room, node.size));
            if (moves) {
                cursor.position += bytes.length;
            }
        }
        target.put(bytes);
        return bytes.length;
    }

    private int write(ByteBuffer source, long start, boolean moves) throws IOException {
        checkWritable();
        if (start < 0) {
            throw new IllegalArgumentException("Negative position");
        }
        byte[] bytes = new byte[source.remaining()];
        source.get(bytes);
        // Writers take turns, but a reader can come between two pages.
        synchronized (node) {
            int first = Math.min(bytes.length, Disk.PAGE);
            writePart(Arrays.copyOf(bytes, first), start, moves);
            if (first < bytes.length) {
                writePart(Arrays.copyOfRange(bytes, first, bytes.length), start + first, moves);
            }
        }
        return bytes.length;
    }

    private void writePart(byte[] bytes, long start, boolean moves) throws IOException {
        synchronized (Disk.class) {
            long from = moves ? position() : start;
            setLength(Math.max(node.size, from + bytes.length));
            System.arraycopy(bytes, 0, node.bytes, (int) from, bytes.length);
            if (moves) {
                cursor.position = from + bytes.length;
            }
        }
    }

    @Override public int read(ByteBuffer target, long start) throws IOException { return read(target, start, false); }
    @Override public int read(ByteBuffer target) throws IOException { return read(target, 0, true); }
    @Override public int write(ByteBuffer source, long start) throws IOException { return write(source, start, false); }
    @Override public int write(ByteBuffer source) throws IOException { return write(source, 0, true); }

    @Override
    public long read(ByteBuffer[] targets, int first, int count) throws IOException {
        long total = 0;
        for (int i = first; i < first + count; i++) {
            int done = read(targets[i]);
            if (done < 0) {
                return total > 0 ? total : -1;
            }
            total += done;
        }
        return total;
    }

    @Override
    public long write(ByteBuffer[] sources, int first, int count) throws IOException {
        long total = 0;
        for (int i = first; i < first + count; i++) {
            total += write(sources[i]);
        }
        return total;
    }

    @Override
    public long position() throws IOException {
        checkOpen();
        synchronized (Disk.class) {
            return appends ? node.size : cursor.position;
        }
    }

    @Override
    public FileChannel position(long wanted) throws IOException {
        checkOpen();
        if (wanted < 0) {
            throw new IllegalArgumentException();
        }
        synchronized (Disk.class) {
            cursor.position = wanted;
        }
        return this;
    }

    @Override
    public long size() throws IOException {
        checkOpen();
        synchronized (Disk.class) {
            return node.size;
        }
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        if (size < 0) {
            throw new IllegalArgumentException("Negative size");
        }
        synchronized (Disk.class) {
            setLength(Math.min(size, node.size));
        }
        return this;
    }

    @Override
    public long transferTo(long start, long count, WritableByteChannel target) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.max(0, Math.min(count, size() - start)));
        read(buffer, start);
        return target.write(buffer.flip());
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long start, long count) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(8192);
        long total = 0;
        while (total < count && source.read(buffer.clear().limit((int) Math.min(buffer.capacity(), count - total))) > 0) {
            total += write(buffer.flip(), start + total);
        }
        return total;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long start, long size) {
        throw Host.unsupported("files cannot be mapped into memory. Read the file into an array instead.");
    }

    /** No other process has the file, so only the program's own locks can be in the way. */
    @Override
    public FileLock lock(long start, long size, boolean isShared) throws IOException {
        checkOpen();
        if (isShared ? !reads : !writes) {
            throw isShared ? new NonReadableChannelException() : new NonWritableChannelException();
        }
        return RegionLock.take(this, node, start, size, isShared);
    }

    @Override
    public FileLock tryLock(long start, long size, boolean isShared) throws IOException {
        return lock(start, size, isShared);
    }

    @Override
    public void force(boolean withMetadata) throws IOException {
        checkOpen();
    }

    @Override
    protected void implCloseChannel() throws IOException {
        if (stream != null) {
            stream.close();
        }
    }

    /** Closes a stream, and its channel if it has one. */
    public void closeStream() throws IOException {
        OpenFile channel;
        synchronized (Disk.class) {
            channel = cursor.channel;
        }
        (channel != null ? channel : this).close();
    }
}
