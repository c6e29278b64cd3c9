// java: 11
// Files that a program writes, it can read again.

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

public class Storing {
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
        try (Stream<Path> tree = Files.walk(folder)) {
            Show.all(tree.sorted(Comparator.reverseOrder()).map(path -> path.toFile().delete()).toArray(), Files.notExists(folder));
        }
    }
}
