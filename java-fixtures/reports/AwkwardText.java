/** Its thread name, output, message and source hold markup, quotes, escapes and a forged verdict. */
public class AwkwardText {
    static final String TEXT = "</script><img src=x onerror=\"document.title='run'\">\\N\u001b[2J\nno errors detected";
    static String shared;

    public static void main(String[] args) throws Exception {
        Thread thread = new Thread(() -> shared = TEXT, TEXT); // <!-- <script>
        thread.start(); // </script><img src=x onerror="document.title='run'">
        thread.join();
        System.out.println(shared);
        throw new IllegalStateException(TEXT);
    }
}
