// expect: exception
// java: 11
// The console is back in place, but the stream that was taken from System.out is the program's own.
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

public class StaleReadPrintedToFormerConsole {
    static int value, flag;

    public static void main(String[] args) {
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        PrintStream console = System.out;
        System.setOut(new PrintStream(captured));
        PrintStream log = System.out;
        System.setOut(console);
        new Thread(() -> {
            value = 1;
            flag = 1;
        }).start();
        log.print(flag + " " + value);
        assert !captured.toString().equals("1 0");
    }
}
