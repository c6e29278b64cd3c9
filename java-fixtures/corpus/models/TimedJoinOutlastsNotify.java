// expect: ok
// java: 11
// A timed join waits again if the thread's monitor is notified while the thread is alive.
public class TimedJoinOutlastsNotify {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread() {
            @Override
            public void run() {
                synchronized (this) {
                    notifyAll();
                }
                done = true;
            }
        };
        worker.start();
        worker.join(3_600_000);
        assert done;
    }
}
