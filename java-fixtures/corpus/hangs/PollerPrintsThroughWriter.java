// expect: deadlock
// java: 11
// The flag is never set. What the poller's writer does to its buffers on the way to the console is no work.
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;

public class PollerPrintsThroughWriter {
    static volatile boolean done;

    public static void main(String[] args) throws Exception {
        Thread waiter = new Thread(() -> {
            while (!done) Thread.onSpinWait();
        });
        waiter.start();
        Writer console = new BufferedWriter(new OutputStreamWriter(System.out), 4);
        while (!done) {
            console.write("waiting\n");
            console.flush();
            Thread.sleep(100);
        }
    }
}
