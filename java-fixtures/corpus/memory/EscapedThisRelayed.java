// expect: exception
// java: 11
// A reference that escaped is no better for having passed through another thread.
public class EscapedThisRelayed {
    static EscapedThisRelayed early, relayed;
    final int size;

    EscapedThisRelayed() {
        size = 42;
        early = this;
    }

    public static void main(String[] args) {
        new Thread(EscapedThisRelayed::new).start();
        new Thread(() -> relayed = early).start();
        EscapedThisRelayed seen = relayed;
        assert seen == null || seen.size == 42;
    }
}
