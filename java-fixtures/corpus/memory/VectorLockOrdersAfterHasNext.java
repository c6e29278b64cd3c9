// expect: ok
// java: 11
// Whatever hasNext has seen, isEmpty takes the lock.
import java.util.Iterator;
import java.util.Vector;

public class VectorLockOrdersAfterHasNext {
    static int data;

    public static void main(String[] args) {
        Vector<String> items = new Vector<>();
        Iterator<String> iterator = items.iterator();
        new Thread(() -> {
            data = 1;
            items.add("ready");
        }).start();
        assert !iterator.hasNext() || !items.isEmpty() && data == 1;
    }
}
