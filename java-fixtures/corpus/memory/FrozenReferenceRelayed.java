// expect: ok
// java: 11
// The guarantee of a reference written after the constructor passes from race to race.
public class FrozenReferenceRelayed {
    static FrozenReferenceRelayed early, late, relayed;
    final int size;
    final int[] parts = {1};

    FrozenReferenceRelayed() {
        size = 42;
        early = this;
    }

    public static void main(String[] args) {
        new Thread(() -> late = new FrozenReferenceRelayed()).start();
        new Thread(() -> relayed = late).start();
        FrozenReferenceRelayed seen = relayed;
        assert seen == null || seen.size == 42 && seen.parts[0] == 1;
    }
}
