// expect: exception
// java: 11
// The start is never set, and nanoTime does not count from the start of the program.
import java.util.concurrent.TimeUnit;

public class NanoTimeHasNoOrigin {
    static long start;

    public static void main(String[] args) throws Exception {
        assert System.nanoTime() - start < TimeUnit.SECONDS.toNanos(10);
    }
}
