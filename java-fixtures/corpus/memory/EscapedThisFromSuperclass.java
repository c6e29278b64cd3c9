// expect: exception
// java: 11
// The superclass lets the object be seen, and its own freeze says nothing of the subclass's field.
public class EscapedThisFromSuperclass {
    static class Base {
        final int[] parts = {1};

        Base() {
            early = this;
        }
    }

    static class Derived extends Base {
        final int size;

        Derived() {
            size = 42;
            ready = true;
        }
    }

    static Base early;
    static boolean ready;

    public static void main(String[] args) {
        new Thread(Derived::new).start();
        Base seen = ready ? early : null;
        assert seen == null || ((Derived) seen).size == 42;
    }
}
