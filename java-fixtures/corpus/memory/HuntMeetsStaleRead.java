// expect: exception
// java: 11
// options: --search hunt
// The flag is not volatile, so main may see it without the data.
public class HuntMeetsStaleRead {
    static int data;
    static boolean ready;

    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            data = 1;
            ready = true;
        }).start();
        assert !ready || data == 1;
    }
}
