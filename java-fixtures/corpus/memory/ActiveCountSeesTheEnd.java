// expect: ok
// java: 11
// Detecting that a thread has ended orders its writes (JLS 17.4.4), and the race on the hint is harmless.
public class ActiveCountSeesTheEnd {
    static int hint;
    static int result;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            hint = 1;
            result = 1;
        }).start();
        hint = 2;
        while (Thread.activeCount() > 1) {
            Thread.yield();
        }
        assert result == 1;
    }
}
