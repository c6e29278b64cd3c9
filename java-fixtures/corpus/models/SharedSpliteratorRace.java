// expect: race
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// A concurrent queue's spliterator is not safe to share.
import java.util.*;
import java.util.concurrent.*;

public class SharedSpliteratorRace {
    public static void main(String[] args) throws Exception {
        Spliterator<String> jobs = new ConcurrentLinkedQueue<>(List.of("a", "b")).spliterator();
        new Thread(() -> jobs.tryAdvance(job -> {})).start();
        jobs.tryAdvance(job -> {});
    }
}
