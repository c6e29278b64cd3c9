/** Two different errors, the second after a step of many actions. */
public class TwoErrors {
    static volatile int stage;

    public static void main(String[] args) {
        new Thread(() -> { stage = 1; stage = 2; }, "a-thread-with-a-rather-long-name").start();
        int seen = stage;
        assert seen != 1 : "one";
        for (int i = 0; i < 12; i++) if (seen == 2) new Thread(() -> {}).start();
        aMethodWhoseNameIsMuchTooLongForTheColumnOfPlacesInWhichItStands(seen);
    }

    static void aMethodWhoseNameIsMuchTooLongForTheColumnOfPlacesInWhichItStands(int seen) {
        if (seen == 2) throw new IllegalStateException("two");
    }
}
