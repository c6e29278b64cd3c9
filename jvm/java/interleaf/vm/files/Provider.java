package interleaf.vm.files;

import interleaf.vm.Host;
import interleaf.vm.Meta;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Serves `Files` for paths of the default file system. */
public final class Provider extends FileSystemProvider {
    public static final FileSystemProvider INSTANCE = new Provider();

    private Provider() {}

    /** The provider that must serve a path. */
    public static FileSystemProvider of(Path path) {
        FileSystemProvider own = path.getFileSystem().provider();
        return own.getScheme().equals("file") && !Meta.isOnClassPath(own.getClass()) ? INSTANCE : own;
    }

    private static Error unsupported(String what) {
        return Host.unsupported(what + " are not supported. Replace the code that needs them by a plain Java model.");
    }

    /** Deleting what is to be replaced is a step of its own. */
    private void makeWay(Path target, CopyOption[] options) throws IOException {
        if (Arrays.asList(options).contains(StandardCopyOption.REPLACE_EXISTING)) {
            deleteIfExists(target);
        }
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return new OpenFile(path.toFile(), options).asChannel();
    }

    @Override
    public InputStream newInputStream(Path path, OpenOption... options) throws IOException {
        return Channels.newInputStream(new OpenFile(path.toFile(), new HashSet<>(Arrays.asList(options))));
    }

    @Override
    public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
        OpenOption[] usual = {StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING};
        Set<OpenOption> all = new HashSet<>(Arrays.asList(options.length > 0 ? options : usual));
        all.add(StandardOpenOption.WRITE);
        return Channels.newOutputStream(new OpenFile(path.toFile(), all));
    }

    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return newFileChannel(path, options);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
        checkAccess(folder);
        String[] names = Disk.list(folder.toFile());
        if (names == null) {
            throw new NotDirectoryException(folder.toString());
        }
        List<Path> entries = new ArrayList<>();
        for (String name : names) {
            if (filter.accept(folder.resolve(name))) {
                entries.add(folder.resolve(name));
            }
        }
        return new DirectoryStream<Path>() {
            private boolean isUsedUp;

            @Override
            public Iterator<Path> iterator() {
                if (isUsedUp) {
                    throw new IllegalStateException("Directory stream is closed, or its iterator already obtained");
                }
                close();
                return entries.iterator();
            }

            @Override
            public void close() {
                isUsedUp = true;
            }
        };
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options) throws IOException {
        if (type != BasicFileAttributes.class) {
            throw unsupported(type.getSimpleName());
        }
        long size = Disk.size(path.toFile());
        if (size == Host.MISSING) {
            throw new NoSuchFileException(path.toString());
        }
        return type.cast(new BasicFileAttributes() {
            @Override public FileTime lastModifiedTime() { return FileTime.fromMillis(0); }
            @Override public FileTime lastAccessTime() { return lastModifiedTime(); }
            @Override public FileTime creationTime() { return lastModifiedTime(); }
            @Override public boolean isRegularFile() { return size >= 0; }
            @Override public boolean isDirectory() { return size == Host.FOLDER; }
            @Override public boolean isSymbolicLink() { return false; }
            @Override public boolean isOther() { return false; }
            @Override public long size() { return Math.max(size, 0); }
            @Override public Object fileKey() { return null; }
        });
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        readAttributes(path, BasicFileAttributes.class);
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        Disk.create(folder.toFile(), true);
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        checkAccess(source);
        if (!isSameFile(source, target)) {
            makeWay(target, options);
            Disk.copyInSteps(source.toFile(), target.toFile());
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        boolean isAtomic = Arrays.asList(options).contains(StandardCopyOption.ATOMIC_MOVE);
        checkAccess(source);
        if (!isAtomic && !isSameFile(source, target)) {
            makeWay(target, options);
        }
        Disk.move(source.toFile(), target.toFile(), isAtomic);
    }

    @Override
    public boolean isSameFile(Path one, Path other) {
        return Disk.canonical(one.toFile()).equals(Disk.canonical(other.toFile()));
    }

    @Override public void delete(Path path) throws IOException { Disk.delete(path.toFile()); }
    @Override public boolean isHidden(Path path) { return path.toFile().isHidden(); }
    @Override public String getScheme() { return "file"; }
    @Override public Path getPath(URI uri) { return Path.of(uri); }
    @Override public java.nio.file.FileSystem getFileSystem(URI uri) { return FileSystems.getDefault(); }
    @Override public java.nio.file.FileSystem newFileSystem(URI uri, Map<String, ?> options) { throw new FileSystemAlreadyExistsException(); }

    @Override public FileStore getFileStore(Path path) { throw unsupported("file stores"); }
    @Override public Path readSymbolicLink(Path link) { throw unsupported("links"); }
    @Override public void createLink(Path link, Path existing) { throw unsupported("links"); }
    @Override public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) { throw unsupported("links"); }
    @Override public void setAttribute(Path path, String name, Object value, LinkOption... options) { throw unsupported("named file attributes"); }
    @Override public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) { throw unsupported("named file attributes"); }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        throw unsupported("file attribute views");
    }
}
