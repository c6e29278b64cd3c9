// expect: ok
// java: 11
// Final fields are seen whole, also when the library makes the racy read of the reference.
import java.util.concurrent.CopyOnWriteArrayList;

public class FinalFieldAfterLibraryCopy {
    static class Point {
        final int[] coordinates = {1};
    }

    public static void main(String[] args) throws Exception {
        Point[] slots = new Point[1];
        new Thread(() -> slots[0] = new Point()).start();
        Point seen = new CopyOnWriteArrayList<>(slots).get(0);
        assert seen == null || seen.coordinates[0] == 1;
    }
}
