// expect: exception
// java: 11
// The JVM's own threads have taken the low ids.
public class ThreadIdIsNoIndex {
    public static void main(String[] args) throws Exception {
        int[] counts = new int[8];
        new Thread(() -> counts[(int) Thread.currentThread().getId()]++).start();
    }
}
