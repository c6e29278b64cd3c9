package overlay.java.nio;

import java.nio.ByteBuffer;
import overlay.Added;
import overlay.Only;

/** The views of a direct buffer hide the array too. */
class HeapByteBuffer_ {
    private native ByteBuffer slice$original();
    @Only(from = 17) private native ByteBuffer slice$original(int index, int length);
    private native ByteBuffer duplicate$original();

    public ByteBuffer slice() { return alike$(slice$original()); }
    @Only(from = 17) public ByteBuffer slice(int index, int length) { return alike$(slice$original(index, length)); }
    public ByteBuffer duplicate() { return alike$(duplicate$original()); }

    @Added private ByteBuffer alike$(ByteBuffer view) {
        ((ByteBuffer_) (Object) view).hidesArray = ((ByteBuffer_) (Object) this).hidesArray;
        return view;
    }
}
