// expect: exception
// java: 11
// The flag is not volatile, so main may find the builder empty.
public class RacyBuilderToString {
    static boolean ready;

    public static void main(String[] args) throws Exception {
        StringBuilder text = new StringBuilder();
        new Thread(() -> {
            text.append("done");
            ready = true;
        }).start();
        assert !ready || text.toString().equals("done");
    }
}
