package interleaf.vm.files;

import interleaf.vm.Host;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** The host's files as the program sees them. What it changes is kept here, as part of the state. */
public final class Disk {
    /** A write of more bytes than this can be seen half done. */
    static final int PAGE = 4096;

    /** In bytes. */
    private static final int LONGEST_NAME = 255;

    /** What most file systems give for a small folder. */
    static final int FOLDER_LENGTH = 4096;

    /** By canonical path. Null stands for a deleted file. */
    private static final Map<String, Node> CHANGED = new HashMap<>();

    private Disk() {}

    /** A file or folder. */
    static final class Node {
        /** Null for a folder. */
        byte[] bytes;
        int size;
        Details details;
        /** The last that was taken. */
        RegionLock locks;

        Node(byte[] bytes, Details details) {
            this.bytes = bytes;
            this.details = details;
            size = bytes == null ? FOLDER_LENGTH : bytes.length;
        }
    }

    /** Null if there is no such file. */
    public static synchronized Details details(File file) {
        if (size(file) == Host.MISSING) {
            return null;
        }
        String path = canonical(file);
        Node node = CHANGED.get(path);
        return node != null ? node.details : Details.onHost(path);
    }

    /** False if there is no such file. */
    public static synchronized boolean change(File file, UnaryOperator<Details> change) {
        Details before = details(file);
        if (before == null) {
            return false;
        }
        String path = canonical(file);
        if (CHANGED.get(path) == null) {
            byte[] bytes = size(file) == Host.FOLDER ? null : Host.readFile(path);
            if (bytes == null && size(file) != Host.FOLDER) {
                return false;
            }
            CHANGED.put(path, new Node(bytes, before));
        }
        CHANGED.get(path).details = change.apply(before);
        return true;
    }

    /** Absolute, and without `.` or `..`. Links are not followed. */
    public static String canonical(File file) {
        File parent = file.getAbsoluteFile().getParentFile();
        if (parent == null) {
            return file.getAbsolutePath();
        }
        File folder = new File(canonical(parent));
        switch (file.getAbsoluteFile().getName()) {
            case ".": return folder.getPath();
            case "..": return folder.getParent() != null ? folder.getParent() : folder.getPath();
            default: return new File(folder, file.getAbsoluteFile().getName()).getPath();
        }
    }

    /** The size of a file, or else `Host.MISSING` or `Host.FOLDER`. */
    public static synchronized long size(File file) {
        return goesThroughFolders(file) ? sizeAt(canonical(file)) : Host.MISSING;
    }

    private static long sizeAt(String path) {
        if (!CHANGED.containsKey(path)) {
            return Host.fileSize(path);
        }
        Node node = CHANGED.get(path);
        return node == null ? Host.MISSING : node.bytes == null ? Host.FOLDER : node.size;
    }

    /** Only a folder has the entries `.` and `..`. */
    private static boolean goesThroughFolders(File file) {
        for (File step = file, parent; (parent = step.getParentFile()) != null; step = parent) {
            if ((step.getName().equals(".") || step.getName().equals("..")) && sizeAt(canonical(parent)) != Host.FOLDER) {
                return false;
            }
        }
        return true;
    }

    /** What a program is told of a result of `size`. */
    public static long lengthOf(long size) {
        return size == Host.FOLDER ? FOLDER_LENGTH : Math.max(size, 0);
    }

    /** Null unless it is a folder. */
    public static synchronized String[] list(File folder) {
        if (size(folder) != Host.FOLDER) {
            return null;
        }
        String path = canonical(folder);
        Set<String> names = new TreeSet<>(Arrays.asList(Host.listFolder(path)));
        for (Map.Entry<String, Node> change : CHANGED.entrySet()) {
            File file = new File(change.getKey());
            if (path.equals(file.getParent()) && change.getValue() == null) {
                names.remove(file.getName());
            } else if (path.equals(file.getParent())) {
                names.add(file.getName());
            }
        }
        return names.toArray(new String[0]);
    }

    /** Says why a file is not there. */
    private static IOException absence(File file) {
        File above = file.getParentFile();
        while (above != null && size(above) == Host.MISSING) {
            above = above.getParentFile();
        }
        boolean isBelowFile = above != null && size(above) >= 0;
        return isBelowFile ? new FileSystemException(file.getPath(), null, "Not a directory") : new NoSuchFileException(file.getPath());
    }

    private static IOException denial(File file) {
        return new AccessDeniedException(file.getPath(), null, "Permission denied");
    }

    /** Throws unless the file's folder is there, and its entries may be changed. */
    private static void requireParent(File file) throws IOException {
        File parent = file.getAbsoluteFile().getParentFile();
        if (parent == null || size(parent) != Host.FOLDER) {
            throw absence(file);
        } else if (!details(parent).allows(Details.WRITE)) {
            throw denial(file);
        } else if (file.getName().getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
            throw new FileSystemException(file.getPath(), null, "File name too long");
        }
    }

    /** Makes, replaces or removes an entry of a folder. */
    private static void enter(File file, Node node) {
        String path = canonical(file);
        CHANGED.put(path, node);
        change(new File(path).getParentFile(), Details::written);
    }

    public static synchronized void create(File file, boolean isFolder) throws IOException {
        if (size(file) != Host.MISSING) {
            throw new FileAlreadyExistsException(file.getPath());
        }
        requireParent(file);
        enter(file, new Node(isFolder ? null : new byte[0], Details.ofNew(isFolder)));
    }

    public static synchronized void delete(File file) throws IOException {
        if (size(file) == Host.MISSING) {
            throw absence(file);
        }
        requireParent(file);
        if (size(file) == Host.FOLDER && list(file).length > 0) {
            throw new DirectoryNotEmptyException(file.getPath());
        }
        enter(file, null);
    }

    /** The target is empty before it is filled. What is in a folder is left out. */
    static void copyInSteps(File source, File target) throws IOException {
        boolean isFolder = size(source) == Host.FOLDER;
        create(target, isFolder);
        if (!isFolder && !fill(source, target, PAGE)) {
            fill(source, target, Integer.MAX_VALUE);
        }
    }

    /** Gives whether the source is no longer than `most` bytes. */
    private static synchronized boolean fill(File source, File target, int most) throws IOException {
        Node original = open(source, false, false), copy = open(target, true, true);
        if (original.bytes == null) {
            throw new FileSystemException(source.getPath(), null, "Is a directory");
        }
        copy.size = Math.min(original.size, most);
        copy.bytes = Arrays.copyOf(original.bytes, copy.size);
        return original.size <= most;
    }

    /** Replaces a file only by a file, and an empty folder only by a folder. */
    public static synchronized void rename(File source, File target) throws IOException {
        if (size(source) == Host.MISSING) {
            throw absence(source);
        }
        String from = canonical(source), to = canonical(target);
        if (from.equals(to)) {
            return;
        }
        requireParent(source);
        requireParent(target);
        boolean isFolder = size(source) == Host.FOLDER;
        String obstacle = null;
        if (to.startsWith(from + File.separator)) {
            obstacle = "Invalid argument";
        } else if (size(target) == Host.FOLDER) {
            obstacle = !isFolder ? "Is a directory" : list(target).length > 0 ? "Directory not empty" : null;
        } else if (size(target) != Host.MISSING && isFolder) {
            obstacle = "Not a directory";
        }
        if (obstacle != null) {
            throw new FileSystemException(source.getPath(), target.getPath(), obstacle);
        }
        Node moved = moveContents(new File(from), new File(to));
        enter(new File(to), moved);
        enter(new File(from), null);
    }

    /** Gives the source's node, so that whoever has it open goes on using the same file. */
    private static Node moveContents(File source, File target) throws IOException {
        Node node = node(source);
        for (String name : node.bytes == null ? list(source) : new String[0]) {
            File from = new File(source, name), to = new File(target, name);
            CHANGED.put(to.getPath(), moveContents(from, to));
            CHANGED.put(from.getPath(), null);
        }
        return node;
    }

    /** For a file of the host's, it is a copy that is not yet part of the disk. */
    private static Node node(File file) throws IOException {
        String path = canonical(file);
        if (CHANGED.get(path) != null) {
            return CHANGED.get(path);
        }
        boolean isFolder = size(file) == Host.FOLDER;
        byte[] bytes = isFolder ? null : Host.readFile(path);
        if (bytes == null && !isFolder) {
            throw denial(file);
        }
        return new Node(bytes, Details.onHost(path));
    }

    /** A folder can be opened for reading, though not read. */
    static synchronized Node open(File file, boolean writes, boolean creates) throws IOException {
        if (size(file) == Host.FOLDER && writes) {
            throw new FileSystemException(file.getPath(), null, "Is a directory");
        }
        if (size(file) == Host.MISSING) {
            if (!creates) {
                throw absence(file);
            }
            create(file, false);
        }
        String path = canonical(file);
        Node node = node(file);
        if (CHANGED.get(path) != null && !node.details.allows(writes ? Details.WRITE : Details.READ)) {
            throw denial(file);
        } else if (writes) {
            CHANGED.put(path, node);
        }
        return node;
    }
}
