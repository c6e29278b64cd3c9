// expect: ok
// java: 11
// What a lambda captures is final, even if it is no reference.
import java.util.function.IntSupplier;

public class RacyLambdaOfNumbers {
    static IntSupplier shared;

    public static void main(String[] args) {
        new Thread(() -> {
            int size = args.length + 3;
            shared = () -> size;
        }).start();
        IntSupplier seen = shared;
        assert seen == null || seen.getAsInt() == 3;
    }
}
