// expect: exception
// java: 11
// The constructor publishes a lambda, whose own freeze comes before the final field is set.
import java.util.function.IntSupplier;

public class EscapedThisInListener {
    static IntSupplier listener;
    final int size;

    EscapedThisInListener() {
        IntSupplier made = this::size;
        size = 42;
        listener = made;
    }

    int size() {
        return size;
    }

    public static void main(String[] args) {
        new Thread(EscapedThisInListener::new).start();
        IntSupplier seen = listener;
        assert seen == null || seen.getAsInt() == 42;
    }
}
