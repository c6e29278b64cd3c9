package interleaf.vm.files;

import interleaf.vm.Host;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The basic, owner and POSIX views of a file. Every file belongs to the user. */
final class Attributes implements PosixFileAttributeView {
    private static final List<String> BASIC = List.of(
            "lastModifiedTime", "lastAccessTime", "creationTime", "size", "isRegularFile", "isDirectory", "isSymbolicLink", "isOther", "fileKey");
    private static final List<String> POSIX = List.of("permissions", "owner", "group");

    private final File file;
    private final String name;

    Attributes(File file, String name) {
        this.file = file;
        this.name = name;
    }

    private enum User implements GroupPrincipal {
        ONLY;

        @Override public String getName() { return System.getProperty("user.name"); }
        @Override public String toString() { return getName(); }
    }

    /** The enum lists them as `ls` does. */
    private static int bit(PosixFilePermission permission) {
        return 0400 >> permission.ordinal();
    }

    @Override
    public PosixFileAttributes readAttributes() throws IOException {
        long size;
        Details details;
        synchronized (Disk.class) {
            size = Disk.size(file);
            details = Disk.details(file);
        }
        if (details == null) {
            throw new NoSuchFileException(file.getPath());
        }
        return new PosixFileAttributes() {
            @Override public FileTime lastModifiedTime() { return FileTime.fromMillis(details.modified()); }
            @Override public FileTime lastAccessTime() { return FileTime.fromMillis(details.accessed()); }
            @Override public FileTime creationTime() { return FileTime.fromMillis(details.created()); }
            @Override public boolean isRegularFile() { return size >= 0; }
            @Override public boolean isDirectory() { return size == Host.FOLDER; }
            @Override public boolean isSymbolicLink() { return false; }
            @Override public boolean isOther() { return false; }
            @Override public long size() { return Disk.lengthOf(size); }
            @Override public Object fileKey() { return null; }
            @Override public UserPrincipal owner() { return User.ONLY; }
            @Override public GroupPrincipal group() { return User.ONLY; }

            @Override
            public Set<PosixFilePermission> permissions() {
                Set<PosixFilePermission> permissions = new HashSet<>(List.of(PosixFilePermission.values()));
                permissions.removeIf(permission -> (details.mode & bit(permission)) == 0);
                return permissions;
            }
        };
    }

    private void change(UnaryOperator<Details> change) throws IOException {
        if (!Disk.change(file, change)) {
            throw new NoSuchFileException(file.getPath());
        }
    }

    /** As on Linux, the time of creation cannot be set. */
    @Override
    public void setTimes(FileTime modified, FileTime accessed, FileTime created) throws IOException {
        change(before -> {
            Details after = modified == null ? before : before.modifiedAt(modified.toMillis());
            return accessed == null ? after : after.accessedAt(accessed.toMillis());
        });
    }

    @Override
    public void setPermissions(Set<PosixFilePermission> permissions) throws IOException {
        int mode = 0;
        for (PosixFilePermission permission : permissions) {
            mode |= bit(permission);
        }
        int bits = mode;
        change(details -> details.withMode(bits));
    }

    @Override
    public void setOwner(UserPrincipal owner) throws IOException {
        if (!owner.equals(getOwner())) {
            throw new FileSystemException(file.getPath(), null, "Operation not permitted");
        }
    }

    @Override public void setGroup(GroupPrincipal group) throws IOException { setOwner(group); }
    @Override public UserPrincipal getOwner() throws IOException { return readAttributes().owner(); }
    @Override public String name() { return name; }

    /** Of a text such as `posix:owner,group`, the names after the view. */
    private static List<String> namesIn(String text) {
        String view = text.contains(":") ? text.substring(0, text.indexOf(':')) : "basic";
        List<String> known = new ArrayList<>(view.equals("owner") ? List.of("owner") : BASIC);
        if (view.equals("posix")) {
            known.addAll(POSIX);
        } else if (view.equals("unix") || view.equals("dos") || view.equals("user")) {
            throw Host.unsupported("the " + view + " view of a file is not supported. Use the basic or the POSIX view.");
        } else if (!view.equals("basic") && !view.equals("owner")) {
            throw new UnsupportedOperationException("View '" + view + "' not available");
        }
        List<String> names = List.of(text.substring(text.indexOf(':') + 1).split(","));
        for (String name : names) {
            if (!name.equals("*") && !known.contains(name)) {
                throw new IllegalArgumentException("'" + name + "' not recognized");
            }
        }
        return names.contains("*") ? known : names;
    }

    Map<String, Object> read(String names) throws IOException {
        List<String> wanted = namesIn(names);
        PosixFileAttributes all = readAttributes();
        Map<String, Object> values = new HashMap<>();
        for (String name : wanted) {
            values.put(name, valueOf(all, name));
        }
        return values;
    }

    private static Object valueOf(PosixFileAttributes all, String name) {
        switch (name) {
            case "lastModifiedTime": return all.lastModifiedTime();
            case "lastAccessTime": return all.lastAccessTime();
            case "creationTime": return all.creationTime();
            case "size": return all.size();
            case "isRegularFile": return all.isRegularFile();
            case "isDirectory": return all.isDirectory();
            case "isSymbolicLink": case "isOther": return false;
            case "permissions": return all.permissions();
            case "owner": case "group": return all.owner();
            default: return all.fileKey();
        }
    }

    @SuppressWarnings("unchecked")
    void write(String name, Object value) throws IOException {
        switch (String.join(",", namesIn(name))) {
            case "lastModifiedTime": setTimes((FileTime) value, null, null); break;
            case "lastAccessTime": setTimes(null, (FileTime) value, null); break;
            case "creationTime": setTimes(null, null, (FileTime) value); break;
            case "permissions": setPermissions((Set<PosixFilePermission>) value); break;
            case "owner": case "group": setOwner((UserPrincipal) value); break;
            default: throw new IllegalArgumentException("'" + name + "' not recognized");
        }
    }
}
