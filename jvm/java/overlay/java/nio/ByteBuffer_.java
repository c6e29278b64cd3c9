package overlay.java.nio;

import java.nio.ByteBuffer;
import overlay.Added;

/** There is no memory outside the heap, so a direct buffer only hides its array. */
public class ByteBuffer_ {
    @Added boolean hidesArray;

    private native boolean hasArray$original();
    private native byte[] array$original();

    public static ByteBuffer allocateDirect(int capacity) {
        ByteBuffer buffer = ByteBuffer.allocate(capacity);
        ((ByteBuffer_) (Object) buffer).hidesArray = true;
        return buffer;
    }

    public final boolean hasArray() {
        return !hidesArray && hasArray$original();
    }

    public final byte[] array() {
        if (hidesArray) {
            throw new UnsupportedOperationException();
        }
        return array$original();
    }
}
