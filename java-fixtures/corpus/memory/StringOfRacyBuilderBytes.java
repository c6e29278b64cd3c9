// expect: exception
// java: 11
// Only a byte of the builder changes, and not its length.
public class StringOfRacyBuilderBytes {
    static boolean ready;

    public static void main(String[] args) {
        StringBuilder text = new StringBuilder("no");
        new Thread(() -> {
            text.setCharAt(0, 'g');
            ready = true;
        }).start();
        assert !ready || text.toString().equals("go");
    }
}
