// expect: exception
// java: 11
// A draw without a bound leaves any remainder, and so does one of a generator that is split off.
import java.util.*;

public class RemainderOfDrawIsZero {
    public static void main(String[] args) throws Exception {
        int first = Math.abs(new Random().nextInt() % 15);
        long second = new SplittableRandom().split().nextLong() % 7;
        assert first != 0 || second != -6;
    }
}
