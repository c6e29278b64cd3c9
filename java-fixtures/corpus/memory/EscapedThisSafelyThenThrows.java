// expect: ok
// java: 11
// The volatile write orders the final field, with no need of a freeze.
public class EscapedThisSafelyThenThrows {
    static volatile EscapedThisSafelyThenThrows latest;
    static EscapedThisSafelyThenThrows copy;
    final int size;

    EscapedThisSafelyThenThrows() {
        size = 42;
        latest = this;
        copy = this;
        throw new IllegalStateException();
    }

    public static void main(String[] args) {
        new Thread(() -> {
            try {
                new EscapedThisSafelyThenThrows();
            } catch (IllegalStateException expected) {
            }
        }).start();
        EscapedThisSafelyThenThrows seen = copy == null ? null : latest;
        assert seen == null || seen.size == 42;
    }
}
