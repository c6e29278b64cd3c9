// expect: ok
// java: 11
// The common pool is made after the property is gone.
import java.util.*;
import java.util.concurrent.*;

public class PropertyRemovedFromKeptTable {
    static final String KEY = "java.util.concurrent.ForkJoinPool.common.parallelism";

    public static void main(String[] args) throws Exception {
        Properties properties = System.getProperties();
        properties.put(KEY, "77");
        Semaphore end = new Semaphore(0);
        new Thread(end::acquireUninterruptibly).start();
        properties.remove(KEY);
        assert ForkJoinPool.getCommonPoolParallelism() != 77;
        end.release();
    }
}
