/** Two threads add 1 to a counter. With the argument "unsafe", one update can be lost. */
public class JpfCounter {
    private static volatile int value;
    private static boolean safe;

    private static void increment() {
        if (safe) {
            synchronized (JpfCounter.class) {
                value = value + 1;
            }
        } else {
            value = value + 1;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        safe = args.length > 0 && args[0].equals("safe");
        Thread first = new Thread(JpfCounter::increment, "first");
        Thread second = new Thread(JpfCounter::increment, "second");
        first.start();
        second.start();
        first.join();
        second.join();
        assert value == 2 : "Lost update: value=" + value;
    }
}
