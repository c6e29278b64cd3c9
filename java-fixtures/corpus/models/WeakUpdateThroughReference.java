// expect: exception
// java: 11
// A weak compare-and-set can fail, however it is called.
import java.util.concurrent.atomic.*;
import java.util.function.*;

public class WeakUpdateThroughReference {
    public static void main(String[] args) throws Exception {
        BiPredicate<Integer, Integer> update = new AtomicInteger()::weakCompareAndSetPlain;
        assert update.test(0, 1);
    }
}
