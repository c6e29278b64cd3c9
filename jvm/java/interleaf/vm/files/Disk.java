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
    /** In bytes. */
    private static final int LONGEST_NAME = 255;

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
            size = bytes == null ? 0 : bytes.length;
        }
    }

    /** Null if there is no such file. */
    public static synchronized Details details(File file) {
        Node node = CHANGED.get(canonical(file));
        return node != null ? node.details : size(file) == Host.MISSING ? null : Details.onHost(canonical(file));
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
        String path = canonical(file);
        if (!CHANGED.containsKey(path)) {
            return Host.fileSize(path);
        }
        Node node = CHANGED.get(path);
        return node == null ? Host.MISSING : node.bytes == null ? Host.FOLDER : node.size;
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

    private static void requireParent(File file) throws IOException {
        if (size(new File(file, "..")) != Host.FOLDER) {
            throw new NoSuchFileException(file.getPath());
        }
    }

    public static synchronized void create(File file, boolean isFolder) throws IOException {
        if (size(file) != Host.MISSING) {
            throw new FileAlreadyExistsException(file.getPath());
        }
        requireParent(file);
        if (file.getName().getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME) {
            throw new FileSystemException(file.getPath(), null, "File name too long");
        }
        CHANGED.put(canonical(file), new Node(isFolder ? null : new byte[0], Details.ofNew(isFolder)));
    }

    public static synchronized void delete(File file) throws IOException {
        if (size(file) == Host.MISSING) {
            throw new NoSuchFileException(file.getPath());
        }
        if (size(file) == Host.FOLDER && list(file).length > 0) {
            throw new DirectoryNotEmptyException(file.getPath());
        }
        CHANGED.put(canonical(file), null);
    }

    /** The target is empty before it is filled. What is in a folder is left out. */
    static void copyInSteps(File source, File target) throws IOException {
        boolean isFolder = size(source) == Host.FOLDER;
        create(target, isFolder);
        if (!isFolder) {
            fill(source, target);
        }
    }

    private static synchronized void fill(File source, File target) throws IOException {
        Node original = open(source, false, false), copy = open(target, true, true);
        copy.bytes = Arrays.copyOf(original.bytes, original.size);
        copy.size = original.size;
    }

    private static synchronized void copy(File source, File target, boolean replaces) throws IOException {
        Node original = size(source) == Host.FOLDER ? null : open(source, false, false);
        if (replaces && size(target) != Host.MISSING) {
            delete(target);
        }
        create(target, original == null);
        if (original != null) {
            CHANGED.put(canonical(target), new Node(Arrays.copyOf(original.bytes, original.size), original.details));
        }
    }

    /** Replaces a file only by a file, and a folder only by a folder. */
    public static synchronized void rename(File source, File target) throws IOException {
        move(source, target, (size(source) == Host.FOLDER) == (size(target) == Host.FOLDER));
    }

    static synchronized void move(File source, File target, boolean replaces) throws IOException {
        if (canonical(target).startsWith(canonical(source) + File.separator)) {
            throw new FileSystemException(source.getPath(), target.getPath(), "Invalid argument");
        }
        if (canonical(source).equals(canonical(target)) && size(source) != Host.MISSING) {
            return;
        }
        copy(source, target, replaces);
        Details details = details(source);
        change(target, ofCopy -> details);
        String[] names = list(source);
        if (names == null) {
            // Whoever has it open goes on using the same file.
            CHANGED.put(canonical(target), open(source, false, false));
        } else {
            for (String name : names) {
                move(new File(source, name), new File(target, name), false);
            }
        }
        delete(source);
    }

    static synchronized Node open(File file, boolean writes, boolean creates) throws IOException {
        if (size(file) == Host.FOLDER) {
            throw new FileSystemException(file.getPath(), null, "Is a directory");
        }
        if (size(file) == Host.MISSING) {
            if (!creates) {
                throw new NoSuchFileException(file.getPath());
            }
            create(file, false);
        }
        String path = canonical(file);
        Node node = CHANGED.get(path);
        if (node != null && !node.details.allows(writes ? Details.WRITE : Details.READ)) {
            throw new AccessDeniedException(file.getPath(), null, "Permission denied");
        } else if (node == null) {
            node = new Node(Host.readFile(path), Details.onHost(path));
            if (node.bytes == null) {
                throw new AccessDeniedException(file.getPath(), null, "Permission denied");
            }
            if (writes) {
                CHANGED.put(path, node);
            }
        }
        return node;
    }
}
