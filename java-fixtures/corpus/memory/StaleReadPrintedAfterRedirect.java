// expect: exception
// java: 11
// The stale value is printed to a stream that is installed after the read, and is then checked.
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

public class StaleReadPrintedAfterRedirect {
    static int value;
    static int flag;

    public static void main(String[] args) {
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(captured);
        new Thread(() -> {
            value = 1;
            flag = 1;
        }).start();
        String line = flag + " " + value;
        System.setOut(stream);
        System.out.print(line);
        assert !captured.toString().equals("1 0");
    }
}
