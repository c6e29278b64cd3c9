import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

// Threads look numbers up in a tree behind a read-write lock, and fill it in. Arguments: threads, look-ups.
public class CachedSquares {
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Map<Integer, Integer> squares = new TreeMap<>();

    int square(int n) {
        lock.readLock().lock();
        Integer known = squares.get(n);
        lock.readLock().unlock();
        if (known != null) {
            return known;
        }
        lock.writeLock().lock();
        squares.put(n, n * n);
        lock.writeLock().unlock();
        return n * n;
    }

    public static void main(String[] args) {
        int lookUps = Integer.parseInt(args[1]);
        CachedSquares cache = new CachedSquares();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            int first = i;
            new Thread(() -> {
                for (int k = 0; k < lookUps; k++) {
                    int n = (first + k) % 3;
                    assert cache.square(n) == n * n;
                }
            }).start();
        }
    }
}
