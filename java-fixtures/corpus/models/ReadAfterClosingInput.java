// expect: exception
// java: 11
// Closing a Scanner closes System.in, so the next read throws.
import java.util.*;

public class ReadAfterClosingInput {
    public static void main(String[] args) throws Exception {
        new Scanner(System.in).close();
        System.in.read();
    }
}
