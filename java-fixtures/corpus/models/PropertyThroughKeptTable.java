// expect: exception
// java: 11
// A property that is put into the table of System.getProperties reaches the initialisers that run later.
import java.util.*;
import java.util.concurrent.*;

public class PropertyThroughKeptTable {
    public static void main(String[] args) {
        Properties properties = System.getProperties();
        new Thread(() -> {}).start();
        properties.put("java.util.concurrent.ForkJoinPool.common.parallelism", "5");
        assert ForkJoinPool.getCommonPoolParallelism() != 5;
    }
}
