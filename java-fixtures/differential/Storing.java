// java: 11
// Files that a program writes, it can read again.

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.stream.*;

public class Storing {
    static void refusals(Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "a\nb\nc\n"), empty = Files.createDirectory(folder.resolve("empty"));
        Path missing = folder.resolve("missing");
        FileOutputStream closed = new FileOutputStream(file.toFile(), true);
        closed.close();
        try (RandomAccessFile reader = new RandomAccessFile(file.toFile(), "r"); FileChannel opened = FileChannel.open(empty)) {
            Show.attempts(() -> Files.move(file, missing, StandardCopyOption.COPY_ATTRIBUTES), () -> Files.copy(file, missing, StandardCopyOption.ATOMIC_MOVE),
                    () -> Files.move(file, empty, StandardCopyOption.ATOMIC_MOVE), () -> Files.move(empty, file, StandardCopyOption.ATOMIC_MOVE),
                    () -> Files.move(file, empty), () -> Files.newOutputStream(file, StandardOpenOption.READ),
                    () -> Files.newInputStream(file, StandardOpenOption.APPEND), () -> Files.isSameFile(file, missing), () -> Files.isSameFile(missing, missing),
                    () -> Files.readString(missing.resolve("../file")), () -> Files.exists(file.resolve("..")), () -> Files.writeString(file.resolve("x"), ""),
                    () -> Files.readString(empty), () -> new FileInputStream(empty.toFile()), () -> { opened.force(true); return 0; },
                    () -> { closed.getFD().sync(); return 0; }, () -> { reader.setLength(0); return 0; }, () -> reader.getChannel().truncate(-1),
                    () -> reader.getChannel().read(ByteBuffer.allocate(1).asReadOnlyBuffer()), () -> reader.getChannel().read(ByteBuffer.allocate(1), -1));
        }
        Thread.currentThread().interrupt();
        Show.attempts(() -> Files.readString(file), () -> Files.lines(file).count(), Thread::interrupted);
        try (Stream<String> lines = Files.lines(file); Stream<String> halves = Files.lines(file); Stream<Path> entries = Files.list(empty)) {
            Files.writeString(file, "d\n", StandardOpenOption.APPEND);
            Files.setLastModifiedTime(empty, FileTime.fromMillis(1000));
            Path open = Files.createFile(empty.resolve("late"), PosixFilePermissions.asFileAttribute(EnumSet.allOf(PosixFilePermission.class)));
            Show.all(lines.toArray(), halves.parallel().spliterator().trySplit() != null, entries.count(), empty.toFile().lastModified() > 1000);
            Show.all(Files.getPosixFilePermissions(open).contains(PosixFilePermission.OTHERS_WRITE));
        }
        Iterator<Path> tooLate;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(empty)) {
            tooLate = entries.iterator();
        }
        Show.all(tooLate.hasNext());
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("interleaf");
        File notes = new File(folder.toFile(), "notes.txt");
        Show.all(notes.exists(), notes.createNewFile(), notes.createNewFile(), notes.isFile(), notes.length(), folder.toFile().isDirectory());
        try (PrintWriter writer = new PrintWriter(new FileWriter(notes))) {
            writer.print("one\ntwo é\n");
        }
        try (OutputStream out = new FileOutputStream(notes, true)) {
            out.write('3');
        }
        try (BufferedReader reader = new BufferedReader(new FileReader(notes)); Scanner scanner = new Scanner(notes)) {
            Show.all(reader.lines().toArray(), scanner.nextLine(), notes.length());
        }
        InputStream in = new FileInputStream(notes);
        Show.all(in.skip(2), in.read(), in.available(), in.readAllBytes(), in.read());
        in.close();
        try (RandomAccessFile random = new RandomAccessFile(notes, "rw")) {
            random.setLength(2);
            random.seek(6);
            random.writeInt(-2);
            random.seek(0);
            Show.all(random.readLong(), random.getFilePointer(), random.length(), random.getChannel().size());
        }

        Path deep = Files.createDirectories(folder.resolve("a/b")).resolve("data");
        Files.writeString(deep, "x\n");
        Files.write(deep, List.of("y"), StandardOpenOption.APPEND);
        Files.copy(deep, folder.resolve("copy"));
        Files.move(folder.resolve("a"), folder.resolve("c"));
        try (FileChannel channel = FileChannel.open(folder.resolve("copy"), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            Show.all(channel.write(ByteBuffer.wrap(new byte[] {'z'}), 2), channel.position(), channel.truncate(3).size());
        }
        Show.attempts(in::read, () -> Files.readAllLines(folder.resolve("c/b/../b/data")), () -> Files.readString(folder.resolve("copy")),
                () -> Files.size(deep), () -> Files.exists(deep), () -> Files.createFile(notes.toPath()), () -> new FileReader(deep.toFile()),
                () -> new FileOutputStream(folder.toFile()), () -> Files.deleteIfExists(folder), () -> Files.list(notes.toPath()),
                () -> notes.renameTo(new File(folder.toFile(), "renamed")), () -> Files.isSameFile(folder, folder.resolve("c/..")));
        Show.sorted(folder.toFile().list());
        Files.newDirectoryStream(folder, "c?p*").forEach(path -> Show.all(path.getFileName()));

        Properties settings = new Properties();
        try (InputStream file = Files.newInputStream(Files.writeString(Files.createTempFile(folder, "p", null), "a = b\\\n c"))) {
            settings.load(file);
        }
        Show.all(settings, File.createTempFile("abc", ".x", folder.toFile()).delete(), Path.of(folder.toUri()).equals(folder));
        Show.all(Files.readAllBytes(Path.of(Storing.class.getResource("Show.class").toURI()))[1]);
        refusals(folder);
        try (Stream<Path> tree = Files.walk(folder)) {
            Show.all(tree.sorted(Comparator.reverseOrder()).map(path -> path.toFile().delete()).toArray(), Files.notExists(folder));
        }
    }
}
