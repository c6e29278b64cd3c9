// expect: ok
// java: 11
// The sleep outlasts the worker and the flag is volatile, so the race on the statistic changes nothing.
public class VolatileReadAfterLongSleep {
    static volatile boolean done;
    static int visits;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            visits++;
            done = true;
        }).start();
        visits++;
        Thread.sleep(5000);
        assert done;
    }
}
