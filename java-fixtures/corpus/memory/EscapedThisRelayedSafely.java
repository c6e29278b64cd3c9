// expect: exception
// java: 11
// The relay publishes the reference safely, but has itself met it too early.
public class EscapedThisRelayedSafely {
    static EscapedThisRelayedSafely early;
    static volatile EscapedThisRelayedSafely relayed;
    final int[] parts = {1};

    EscapedThisRelayedSafely() {
        early = this;
    }

    public static void main(String[] args) {
        new Thread(EscapedThisRelayedSafely::new).start();
        new Thread(() -> relayed = early).start();
        EscapedThisRelayedSafely seen = relayed;
        assert seen == null || seen.parts == null || seen.parts[0] == 1;
    }
}
