// expect: race
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// A concurrent collection is safe to share, but its iterator is not.
import java.util.*;
import java.util.concurrent.*;

public class SharedConcurrentIteratorRace {
    public static void main(String[] args) {
        Iterator<String> servers = new CopyOnWriteArrayList<>(List.of("a", "b")).iterator();
        new Thread(servers::next).start();
        servers.next();
    }
}
