// expect: exception
// java: 11
// A charset is safe to share, but does not answer for the bytes that it is handed.
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

public class CharsetDecodesRacyBuffer {
    static boolean ready;

    public static void main(String[] args) {
        ByteBuffer buffer = ByteBuffer.allocate(1);
        new Thread(() -> {
            buffer.put(0, (byte) 'a');
            ready = true;
        }).start();
        assert !ready || StandardCharsets.US_ASCII.decode(buffer).get() == 'a';
    }
}
