// java: 11
// A seeded series of operations on a few paths has the same results as on a real disk.

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

public class RandomFileOperations {
    static final String[] NAMES = {"a", "b", "a/a", "a/b", "b/a", "a/a/a"};

    static Object apply(int operation, Path one, Path other, int number) throws IOException {
        switch (operation) {
            case 0: return one.toFile().mkdir();
            case 1: return one.toFile().createNewFile();
            case 2: return one.toFile().delete();
            case 3: return Files.writeString(one, "w" + number) != null;
            case 4: return Files.writeString(one, "+", StandardOpenOption.APPEND) != null;
            case 5: return Files.copy(one, other) != null;
            case 6: return Files.copy(one, other, StandardCopyOption.REPLACE_EXISTING) != null;
            case 7: return Files.move(one, other) != null;
            case 8: return one.toFile().renameTo(other.toFile());
            case 9: return one.toFile().mkdirs();
            default:
                try (RandomAccessFile file = new RandomAccessFile(one.toFile(), "rw")) {
                    file.setLength(number % 5);
                    file.seek(number % 7);
                    file.write('r');
                    return file.length();
                }
        }
    }

    public static void main(String[] args) throws IOException {
        Path root = Files.createTempDirectory("interleaf");
        Random random = new Random(11);
        for (int step = 0; step < 300; step++) {
            int operation = random.nextInt(11);
            String one = NAMES[random.nextInt(NAMES.length)];
            String other = NAMES[random.nextInt(NAMES.length)];
            Object result;
            try {
                result = apply(operation, root.resolve(one), root.resolve(other), step);
            } catch (IOException refused) {
                result = "refused";
            }
            List<String> contents = new ArrayList<>();
            for (String name : NAMES) {
                Path path = root.resolve(name);
                contents.add(Files.isRegularFile(path) ? Files.readString(path) : Files.exists(path) ? "/" : "-");
            }
            Show.all(operation, one, other, result, contents);
        }
        try (Stream<Path> tree = Files.walk(root)) {
            tree.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        }
    }
}
