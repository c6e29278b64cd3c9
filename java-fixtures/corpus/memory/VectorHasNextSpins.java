// expect: deadlock
// java: 11
// Nothing makes the loop read the vector's size again.
import java.util.Iterator;
import java.util.Vector;

public class VectorHasNextSpins {
    public static void main(String[] args) {
        Vector<String> items = new Vector<>();
        Iterator<String> iterator = items.iterator();
        new Thread(() -> items.add("ready")).start();
        while (!iterator.hasNext()) {}
    }
}
