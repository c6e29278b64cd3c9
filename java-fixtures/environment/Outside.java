import java.io.File;
import java.io.FileWriter;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Reaches out of the program, in the way that the argument names. */
public class Outside {
    static int count;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "window": guarded(() -> new javax.swing.JFrame("title")); break;
            case "socket": guarded(() -> new java.net.Socket()); break;
            case "channel": guarded(() -> java.nio.channels.SocketChannel.open()); break;
            case "process": guarded(() -> new ProcessBuilder("no-such-program").start()); break;
            case "library": guarded(() -> System.loadLibrary("nosuch")); break;
            case "combinator": guarded(() -> MethodHandles.arrayLength(int[].class)); break;
            case "files": files(); break;
            case "random": System.out.println("drawn " + new Random().nextLong() + " " + Math.random()); break;
            case "pauses": pauses(); break;
            case "hook": hook(); break;
            case "exit": exit(); break;
            case "reflective-race": reflectiveRace(); break;
            default: throw new IllegalArgumentException(args[0]);
        }
    }

    interface Action {
        void run() throws Exception;
    }

    /** A gap in the checker must not be something that a program can catch. */
    static void guarded(Action action) {
        try {
            action.run();
        } catch (Throwable failure) {
            System.out.println("caught " + failure);
        }
    }

    static Thread start(Action action) {
        Thread thread = new Thread(() -> guarded(action));
        thread.start();
        return thread;
    }

    /** Both orders of the appends are tried, each on the file as it was at first. */
    static void files() throws Exception {
        Thread other = start(() -> append("b"));
        append("a");
        other.join();
        System.out.println(Files.readString(Path.of("kept.txt")));
        assert new File("kept.txt").delete() && new File("made").mkdir() && new File("made/new.txt").createNewFile();
    }

    static void append(String text) throws Exception {
        try (FileWriter writer = new FileWriter("kept.txt", true)) {
            writer.write(text);
        }
    }

    static void pauses() throws Exception {
        Random random = new Random();
        Action loop = () -> {
            while (true) {
                Thread.sleep((long) (Math.random() * 100));
                synchronized (Outside.class) {
                    int pause = random.nextInt(50) + 1;
                    Thread.sleep(pause);
                }
            }
        };
        start(loop);
        loop.run();
    }

    /** The hook runs after the last thread, and not before. */
    static void hook() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("count " + count)));
        start(() -> count = 7);
    }

    /** Exit ends a thread that would wait for ever. */
    static void exit() {
        start(() -> Thread.currentThread().join());
        System.exit(3);
    }

    static void reflectiveRace() throws Exception {
        Field field = Outside.class.getDeclaredField("count");
        Action increment = () -> field.setInt(null, field.getInt(null) + 1);
        Thread other = start(increment);
        increment.run();
        other.join();
        assert count == 2 : "lost update";
    }
}
