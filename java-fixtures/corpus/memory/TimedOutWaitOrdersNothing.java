// expect: exception
// java: 11
// A wait that times out has heard from nobody.
public class TimedOutWaitOrdersNothing {
    static int value;

    public static void main(String[] args) throws Exception {
        new Thread(() -> value = 1).start();
        Object pause = new Object();
        synchronized (pause) {
            pause.wait(120_000);
        }
        assert value == 1;
    }
}
