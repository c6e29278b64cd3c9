// expect: ok
// java: 11
// The volatile field publishes the array whole. The other race makes the second search run.
public class StringOfPublishedLibraryArray {
    static volatile char[] letters;
    static boolean done;

    public static void main(String[] args) {
        new Thread(() -> {
            letters = "ab".toCharArray();
            done = true;
        }).start();
        char[] seen = done ? letters : null;
        assert seen == null || new String(seen).equals("ab");
    }
}
