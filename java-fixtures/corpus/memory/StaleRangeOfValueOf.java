// expect: exception
// java: 11
// A stale limit gives String.valueOf a negative count, although its text is only printed.
public class StaleRangeOfValueOf {
    static final char[] text = new char[8];
    static int used = 4, limit = 4;

    public static void main(String[] args) throws InterruptedException {
        Thread writer = new Thread(() -> {
            limit = 8;
            used = 8;
        });
        writer.start();
        int from = used;
        System.out.println(String.valueOf(text, from, limit - from));
        writer.join();
    }
}
