package overlay.java.nio;

import java.nio.ByteBuffer;

public class ByteBuffer_ {
    /** There is no memory outside the heap. */
    public static ByteBuffer allocateDirect(int capacity) {
        return ByteBuffer.allocate(capacity);
    }
}
