// expect: ok
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// A Vector is safe to share, and its enumeration reads the count without the lock on purpose.
import java.util.*;

public class NoRaceInVectorEnumeration {
    public static void main(String[] args) {
        Vector<Integer> numbers = new Vector<>(List.of(1));
        new Thread(() -> numbers.add(2)).start();
        Collections.list(numbers.elements());
    }
}
