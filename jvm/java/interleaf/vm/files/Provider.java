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
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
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
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.attribute.FileOwnerAttributeView;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** The options of a copy or a move, each of which refuses one that the other takes. */
    private static List<CopyOption> without(StandardCopyOption refused, CopyOption[] options) {
        List<CopyOption> given = Arrays.asList(options);
        given.forEach(Objects::requireNonNull);
        if (given.contains(refused)) {
            throw new UnsupportedOperationException("Unsupported option: " + refused);
        }
        return given;
    }

    /** Looking for the target, and deleting it, are steps of their own. */
    private void makeWay(Path target, List<CopyOption> options) throws IOException {
        if (options.contains(StandardCopyOption.REPLACE_EXISTING)) {
            if (target.toFile().exists()) {
                deleteIfExists(target);
            }
        } else if (target.toFile().exists()) {
            throw new FileAlreadyExistsException(target.toString());
        }
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        OpenFile file;
        synchronized (Disk.class) {
            boolean isNew = attributes.length > 0 && !path.toFile().exists();
            file = new OpenFile(path.toFile(), options);
            if (isNew && path.toFile().exists()) {
                setAll(path, attributes);
            }
        }
        return file.asChannel();
    }

    @Override
    public InputStream newInputStream(Path path, OpenOption... options) throws IOException {
        Set<OpenOption> all = new HashSet<>(Arrays.asList(options));
        if (all.contains(StandardOpenOption.WRITE) || all.contains(StandardOpenOption.APPEND)) {
            throw new UnsupportedOperationException("an input stream cannot write");
        }
        return Channels.newInputStream(new OpenFile(path.toFile(), all));
    }

    @Override
    public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
        OpenOption[] usual = {StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING};
        Set<OpenOption> all = new HashSet<>(Arrays.asList(options.length > 0 ? options : usual));
        if (all.contains(StandardOpenOption.READ)) {
            throw new IllegalArgumentException("an output stream cannot read");
        }
        all.add(StandardOpenOption.WRITE);
        return Channels.newOutputStream(new OpenFile(path.toFile(), all));
    }

    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter) throws IOException {
        checkAccess(folder);
        if (Disk.size(folder.toFile()) != Host.FOLDER) {
            throw new NotDirectoryException(folder.toString());
        }
        checkAccess(folder, AccessMode.READ);
        return new Listing(folder, Objects.requireNonNull(filter));
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options) throws IOException {
        if (!type.isAssignableFrom(PosixFileAttributes.class)) {
            throw unsupported(type.getSimpleName());
        }
        return type.cast(view(path).readAttributes());
    }

    private static Attributes view(Path path) {
        return new Attributes(path.toFile(), "posix");
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        Details details = Disk.details(path.toFile());
        if (details == null) {
            throw new NoSuchFileException(path.toString());
        }
        for (AccessMode mode : modes) {
            if (!details.allows(Details.READ >> mode.ordinal())) {
                throw new AccessDeniedException(path.toString());
            }
        }
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        synchronized (Disk.class) {
            Disk.create(folder.toFile(), true);
            setAll(folder, attributes);
        }
    }

    private void setAll(Path path, FileAttribute<?>[] attributes) throws IOException {
        for (FileAttribute<?> attribute : attributes) {
            if (!attribute.name().equals("posix:permissions") && !attribute.name().equals("unix:permissions")) {
                throw new UnsupportedOperationException("a new file cannot be given " + attribute.name());
            }
            setAttribute(path, "posix:permissions", attribute.value());
            Disk.change(path.toFile(), details -> details.withFirstMode(details.mode));
        }
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        List<CopyOption> given = without(StandardCopyOption.ATOMIC_MOVE, options);
        checkAccess(source);
        if (!leadToOnePlace(source, target)) {
            makeWay(target, given);
            Disk.copyInSteps(source.toFile(), target.toFile());
            Details original = Disk.details(source.toFile());
            boolean keepsTimes = given.contains(StandardCopyOption.COPY_ATTRIBUTES);
            Disk.change(target.toFile(), own -> original == null ? own : keepsTimes ? original : own.withFirstMode(original.mode));
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        List<CopyOption> given = without(StandardCopyOption.COPY_ATTRIBUTES, options);
        checkAccess(source);
        if (!given.contains(StandardCopyOption.ATOMIC_MOVE) && !leadToOnePlace(source, target)) {
            makeWay(target, given);
        }
        Disk.rename(source.toFile(), target.toFile());
    }

    @Override
    public boolean isSameFile(Path one, Path other) throws IOException {
        if (one.equals(other) || of(other) != this) {
            return one.equals(other);
        }
        checkAccess(one);
        checkAccess(other);
        return leadToOnePlace(one, other);
    }

    private static boolean leadToOnePlace(Path one, Path other) {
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
    @Override public void setAttribute(Path path, String name, Object value, LinkOption... options) throws IOException { view(path).write(name, value); }
    @Override public Map<String, Object> readAttributes(Path path, String names, LinkOption... options) throws IOException { return view(path).read(names); }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        String name = type == BasicFileAttributeView.class ? "basic" : type == FileOwnerAttributeView.class ? "owner" : "posix";
        return type.isAssignableFrom(PosixFileAttributeView.class) ? type.cast(new Attributes(path.toFile(), name)) : null;
    }
}
