// expect: exception
// java: 11
// The queue orders what came before the offer, but not the later write to the array that it holds.
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

public class StringOfBytesFromQueue {
    static boolean ready;

    public static void main(String[] args) {
        Queue<char[]> queue = new ConcurrentLinkedQueue<>();
        new Thread(() -> {
            char[] letters = "a".toCharArray();
            queue.offer(letters);
            letters[0] = 'b';
            ready = true;
        }).start();
        char[] seen = queue.poll();
        assert seen == null || !ready || String.valueOf(seen).equals("b");
    }
}
