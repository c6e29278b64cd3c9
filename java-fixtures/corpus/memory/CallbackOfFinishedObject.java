// expect: ok
// java: 11
// The lambda is made before the constructor ends, but is published only after it.
import java.util.function.IntSupplier;

public class CallbackOfFinishedObject {
    static IntSupplier shared;
    final IntSupplier first = () -> this.values[0];
    final int[] values = {3};

    public static void main(String[] args) {
        new Thread(() -> shared = new CallbackOfFinishedObject().first).start();
        IntSupplier seen = shared;
        assert seen == null || seen.getAsInt() == 3;
    }
}
