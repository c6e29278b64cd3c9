import java.util.concurrent.ConcurrentHashMap;

/** Two threads can both find a key missing, and both believe that they have added it. */
public class CheckThenActCache {
    private final ConcurrentHashMap<Integer, Integer> entries = new ConcurrentHashMap<>();

    public boolean add(int key) {
        if (entries.containsKey(key)) {
            return false;
        }
        entries.put(key, key);
        return true;
    }

    public boolean remove(int key) {
        return entries.remove(key) != null;
    }
}
