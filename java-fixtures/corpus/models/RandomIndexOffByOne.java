// expect: exception
// java: 11
// One draw in 101 lies beyond the array.
import java.util.*;

public class RandomIndexOffByOne {
    public static void main(String[] args) throws Exception {
        int[] counts = new int[100];
        counts[new Random().nextInt(101)]++;
    }
}
