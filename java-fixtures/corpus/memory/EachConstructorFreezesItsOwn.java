// expect: ok
// java: 11
// Each array is filled before the constructor that sets its field ends, and `this` escapes only after Base's has.
public class EachConstructorFreezesItsOwn {
    static class Base {
        final int[] parts;

        Base(int first) {
            parts = new int[] {first};
        }

        Base() {
            this(7);
        }
    }

    static class Derived extends Base {
        final int[] others = {1};

        Derived() {
            early = this;
        }
    }

    static Derived early, late;

    public static void main(String[] args) {
        new Thread(() -> late = new Derived()).start();
        new Thread(() -> {
            Derived seen = early;
            assert seen == null || seen.parts[0] == 7;
        }).start();
        Derived seen = late;
        assert seen == null || seen.parts[0] == 7 && seen.others[0] == 1;
    }
}
