// expect: exception
// java: 11
// The second write of the same reference does not take back the first, which came before the freeze.
public class EscapedThisPublishedAgain {
    static EscapedThisPublishedAgain latest;
    final int size;

    EscapedThisPublishedAgain() {
        size = 42;
        latest = this;
    }

    public static void main(String[] args) {
        new Thread(() -> latest = new EscapedThisPublishedAgain()).start();
        EscapedThisPublishedAgain seen = latest;
        assert seen == null || seen.size == 42;
    }
}
