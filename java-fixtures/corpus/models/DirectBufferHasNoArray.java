// expect: exception
// java: 11
// A direct buffer has no array.
import java.nio.*;

public class DirectBufferHasNoArray {
    public static void main(String[] args) {
        ByteBuffer.allocateDirect(4).array();
    }
}
