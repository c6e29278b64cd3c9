// expect: ok
// java: 11
// A thread that has only the reference written after the constructor gets the guarantee.
public class EscapedThisPublishedElsewhere {
    static EscapedThisPublishedElsewhere early, late;
    final int size;
    final int[] parts = {1};

    EscapedThisPublishedElsewhere() {
        size = 42;
        early = this;
    }

    public static void main(String[] args) {
        new Thread(() -> late = new EscapedThisPublishedElsewhere()).start();
        EscapedThisPublishedElsewhere seen = late;
        assert seen == null || seen.size == 42 && seen.parts[0] == 1;
    }
}
