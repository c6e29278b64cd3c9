// expect: ok
// java: 11
// Updates may be lost, but the count never exceeds the number of increments.
public class RacyCounterOfThree {
    static int count;

    public static void main(String[] args) throws Exception {
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 3; round++) {
                    count++;
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assert count <= 9;
    }
}
