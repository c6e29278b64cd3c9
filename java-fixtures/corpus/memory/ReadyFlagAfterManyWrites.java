// expect: exception
// java: 11
// The flag is not volatile, so main may see it and still read the first value of the count.
public class ReadyFlagAfterManyWrites {
    static int count;
    static boolean ready;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            for (int i = 1; i <= 100; i++) {
                count = i;
            }
            ready = true;
        }).start();
        assert !ready || count != 0;
    }
}
