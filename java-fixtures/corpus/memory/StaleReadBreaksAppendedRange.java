// expect: exception
// java: 11
// Main can see the new start and the old end, and append refuses that range.

public class StaleReadBreaksAppendedRange {
    static int start;
    static int end;

    public static void main(String[] args) {
        new Thread(() -> {
            end = 2;
            start = 1;
        }).start();
        int from = start;
        System.out.println(new StringBuilder().append("abc", from, end));
    }
}
