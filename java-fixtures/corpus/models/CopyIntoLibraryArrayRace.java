// expect: race
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// Two threads copy into the same elements of an array that the library made.
import java.util.*;

public class CopyIntoLibraryArrayRace {
    public static void main(String[] args) {
        int[] shared = Arrays.copyOf(new int[1], 2);
        new Thread(() -> System.arraycopy(new int[] {1, 1}, 0, shared, 0, 2)).start();
        System.arraycopy(new int[] {2, 2}, 0, shared, 0, 2);
    }
}
