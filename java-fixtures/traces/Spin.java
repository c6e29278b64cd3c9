/** One thread spins for a flag, and the one that would raise it need never be scheduled. */
public class Spin {
    static volatile boolean ready;
    static boolean done;

    public static void main(String[] args) {
        new Thread(() -> {
            if (args.length == 0) ready = true;
        }, "raiser").start();
        while (!ready) {}
        done = true;
    }
}
