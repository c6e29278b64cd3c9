// expect: ok
// java: 11
// The interrupt status behaves as a volatile variable, so at least one thread sees what the other did.
public class InterruptCrossesVolatile {
    static volatile boolean started;
    static boolean sawStart;
    static int visits;

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        Thread canceller = new Thread(() -> {
            visits++;
            main.interrupt();
            sawStart = started;
        });
        canceller.start();
        visits++;
        started = true;
        boolean sawInterrupt = main.isInterrupted();
        while (canceller.isAlive()) {
            Thread.yield();
        }
        assert sawInterrupt || sawStart;
    }
}
