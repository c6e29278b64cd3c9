// expect: exception
// java: 11
// The thread has had the object since before its final field was set, whatever it sees later.
public class EscapedThisStartsThread extends Thread {
    static EscapedThisStartsThread instance;
    final int size;

    EscapedThisStartsThread() {
        start();
        size = 42;
    }

    @Override
    public void run() {
        assert instance == null || size == 42;
    }

    public static void main(String[] args) {
        instance = new EscapedThisStartsThread();
    }
}
