// expect: race
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// A concurrent queue's iterator is not safe to share.
import java.util.*;
import java.util.concurrent.*;

public class SharedQueueIteratorRace {
    public static void main(String[] args) throws Exception {
        Iterator<String> jobs = new ConcurrentLinkedQueue<>(List.of("a", "b")).iterator();
        new Thread(jobs::next).start();
        jobs.next();
    }
}
