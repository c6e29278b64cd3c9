// expect: exception
// java: 11
// The subclass's freeze covers its own final field, and not that of its superclass.
public class WriteAfterSuperConstructor {
    static class Base {
        final int[] parts = new int[1];
    }

    static class Derived extends Base {
        final int[] others = {1};

        Derived() {
            parts[0] = 7;
        }
    }

    static Derived shared;

    public static void main(String[] args) {
        new Thread(() -> shared = new Derived()).start();
        Derived seen = shared;
        assert seen == null || seen.parts[0] == 7;
    }
}
