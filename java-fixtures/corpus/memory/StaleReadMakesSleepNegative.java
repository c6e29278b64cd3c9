// expect: exception
// java: 11
// Main can see the new start and the old end, and sleep refuses a negative time.

public class StaleReadMakesSleepNegative {
    static int start;
    static int end;

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            end = 2;
            start = 1;
        }).start();
        int from = start;
        Thread.sleep(end - from);
    }
}
