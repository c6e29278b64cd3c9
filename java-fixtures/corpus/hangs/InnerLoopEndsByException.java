// expect: deadlock
// java: 11
// The start can overwrite the flag. Main then stays in its outer loop, which it seldom comes back to.
public class InnerLoopEndsByException {
    static volatile boolean done;
    static volatile int ticks;

    public static void main(String[] args) {
        new Thread(() -> {
            done = true;
            while (true) ticks = (ticks + 1) % 150;
        }).start();
        done = false;
        while (!done) {
            try {
                while (true) check();
            } catch (IllegalStateException again) {
                Thread.yield();
            }
        }
    }

    static void check() {
        if (ticks == 149) throw new IllegalStateException();
    }
}
