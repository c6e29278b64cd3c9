import java.util.ArrayList;
import java.util.List;

/** Uses something up without end. The argument says what. */
public class Runaway {
    static final List<long[]> kept = new ArrayList<>();
    static volatile boolean turn;

    public static void main(String[] args) {
        switch (args[0]) {
            case "heap":
                hoard();
                break;
            case "shared-heap":
                new Thread(() -> hoard()).start();
                hoard();
                break;
            case "stack":
                recurse(0);
                break;
            case "local":
                new Thread(Runaway::count).start();
                count();
                break;
            default:
                for (long spins = 0; spins >= 0; spins++) {}
        }
    }

    static void hoard() {
        while (true) {
            long[] block = new long[1000];
            synchronized (kept) {
                kept.add(block);
            }
        }
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static void count() {
        for (long rounds = 0; rounds >= 0; rounds++) {
            turn = !turn;
        }
    }
}
