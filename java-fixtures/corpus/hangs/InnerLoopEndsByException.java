// expect: deadlock
// java: 11
// Main waits for a flag in its outer loop, which it seldom comes back to.
public class InnerLoopEndsByException {
    static volatile boolean done;
    static volatile int ticks;

    public static void main(String[] args) {
        Thread clock = new Thread(() -> {
            while (true) ticks = (ticks + 1) % 300;
        });
        clock.setDaemon(true);
        clock.start();
        while (!done) {
            try {
                while (true) {
                    if (ticks == 299) throw new IllegalStateException();
                }
            } catch (IllegalStateException again) {
                Thread.yield();
            }
        }
    }
}
