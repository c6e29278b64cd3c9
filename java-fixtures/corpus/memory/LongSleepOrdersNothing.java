// expect: exception
// java: 11
// However long the reader sleeps, nothing orders the write before its read.
public class LongSleepOrdersNothing {
    static int value;

    public static void main(String[] args) throws Exception {
        new Thread(() -> value = 1).start();
        Thread.sleep(120_000);
        assert value == 1;
    }
}
