/** One thread makes a great many accesses, and much garbage, without a switch. */
public class LongStep {
    static int[] latest;

    public static void main(String[] args) throws Exception {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < 40_000; i++) {
                latest = new int[20];
                latest[0] = i;
            }
        }, "worker");
        worker.start();
        worker.join();
        assert latest[0] == 0 : "the last is " + latest[0];
    }
}
