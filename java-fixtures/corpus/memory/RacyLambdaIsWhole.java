// expect: ok
// java: 11
// A lambda keeps what it captures in final fields, as an anonymous class does.
import java.util.function.IntSupplier;

public class RacyLambdaIsWhole {
    static IntSupplier shared;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            int[] values = {3};
            shared = () -> values[0];
        }).start();
        IntSupplier seen = shared;
        assert seen == null || seen.getAsInt() == 3;
    }
}
