import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

// Threads count words in one ConcurrentHashMap. Arguments: threads, words each.
public class WordCount {
    public static void main(String[] args) throws InterruptedException {
        int threads = Integer.parseInt(args[0]);
        int each = Integer.parseInt(args[1]);
        String[] words = "the quick fox".split(" ");
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        CountDownLatch done = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            int first = i;
            new Thread(() -> {
                for (int k = 0; k < each; k++) {
                    counts.merge(words[(first + k) % words.length], 1, Integer::sum);
                }
                done.countDown();
            }).start();
        }
        done.await();
        assert counts.values().stream().mapToInt(count -> count).sum() == threads * each;
    }
}
