// expect: exception
// java: 11
// Whichever method draws from a small range, each number can come.
import java.security.SecureRandom;
import java.util.*;
import java.util.concurrent.*;

public class EachGeneratorRollsAnyNumber {
    public static void main(String[] args) throws Exception {
        int first = new Random().ints(1, 1, 7).sum();
        int second = new SecureRandom().nextInt(6);
        int third = new SplittableRandom().nextInt(1, 7);
        long fourth = ThreadLocalRandom.current().nextLong(6);
        assert first != 3 || second != 3 || third != 3 || fourth != 3;
    }
}
