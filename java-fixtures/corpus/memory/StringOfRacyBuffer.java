// expect: exception
// java: 11
// The flag is not volatile, so the string may be made from the buffer's old bytes.
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

public class StringOfRacyBuffer {
    static boolean ready;

    public static void main(String[] args) {
        ByteBuffer buffer = ByteBuffer.allocate(1);
        byte[] bytes = buffer.array();
        new Thread(() -> {
            buffer.put((byte) 'a');
            ready = true;
        }).start();
        assert !ready || new String(bytes, StandardCharsets.ISO_8859_1).equals("a");
    }
}
