// expect: deadlock
// java: 11
// jdk: 11 17 25
// flush takes the lock of System.out, which main holds while it joins.
public class FlushNeedsStreamLock {
    public static void main(String[] args) throws Exception {
        Thread flusher = new Thread(System.out::flush);
        synchronized (System.out) {
            flusher.start();
            flusher.join();
        }
    }
}
