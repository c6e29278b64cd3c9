// expect: exception
// java: 11
// The stale value is only printed, but to a stream that the program reads.
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

public class StaleReadPrintedToCapture {
    static int value, flag;

    public static void main(String[] args) {
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setErr(new PrintStream(captured));
        new Thread(() -> {
            value = 1;
            flag = 1;
        }).start();
        System.err.print(flag + " " + value);
        assert !captured.toString().equals("1 0");
    }
}
