// expect: deadlock
// java: 11
// Sleeping orders nothing, so the worker may never see the write (JLS 17.3).
public class StopFlagBetweenLongSleeps {
    static boolean stop;

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            while (!stop) {
                pause(120_000);
            }
        });
        worker.start();
        pause(300_000);
        stop = true;
        worker.join();
    }
}
