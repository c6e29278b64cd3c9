// expect: exception
// java: 11
// Closing a writer closes the stream beneath it.
import java.io.*;

public class ClosedConsoleLosesText {
    public static void main(String[] args) throws Exception {
        try (PrintWriter writer = new PrintWriter(System.out)) {
            writer.println("first");
        }
        System.out.println("second");
        assert !System.out.checkError();
    }
}
