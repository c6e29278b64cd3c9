// expect: exception
// java: 11
// jdk: 11
// Threads that never called current() all start from seed zero, and so draw the same numbers.
import java.util.concurrent.*;

public class SharedThreadLocalRandom {
    static final ThreadLocalRandom RANDOM = ThreadLocalRandom.current();
    static long first, second;

    public static void main(String[] args) throws Exception {
        Thread one = new Thread(() -> first = RANDOM.nextLong());
        Thread two = new Thread(() -> second = RANDOM.nextLong());
        one.start();
        two.start();
        one.join();
        two.join();
        assert first != second;
    }
}
