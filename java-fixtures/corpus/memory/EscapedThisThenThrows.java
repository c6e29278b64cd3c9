// expect: exception
// java: 11
// The object has escaped, although its constructor never returns.
public class EscapedThisThenThrows {
    static EscapedThisThenThrows latest;
    final int size;

    EscapedThisThenThrows() {
        size = 42;
        latest = this;
        throw new IllegalStateException();
    }

    public static void main(String[] args) {
        new Thread(() -> {
            try {
                new EscapedThisThenThrows();
            } catch (IllegalStateException expected) {
            }
        }).start();
        EscapedThisThenThrows seen = latest;
        assert seen == null || seen.size == 42;
    }
}
