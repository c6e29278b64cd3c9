// expect: exception
// java: 11
// The iterator reads the vector's size without its lock.
import java.util.Iterator;
import java.util.Vector;

public class VectorHasNextOrdersNothing {
    static int data;

    public static void main(String[] args) {
        Vector<String> items = new Vector<>();
        Iterator<String> iterator = items.iterator();
        new Thread(() -> {
            data = 1;
            items.add("ready");
        }).start();
        assert !iterator.hasNext() || data == 1;
    }
}
