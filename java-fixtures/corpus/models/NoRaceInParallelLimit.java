// expect: ok
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// The program shares nothing; the tasks behind limit read each other's sizes on purpose.
import java.util.stream.*;

public class NoRaceInParallelLimit {
    public static void main(String[] args) {
        assert Stream.of(1, 2, 3).parallel().filter(x -> x > 0).limit(1).count() == 1;
    }
}
