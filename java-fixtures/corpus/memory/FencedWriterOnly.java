// expect: exception
// java: 11
// The reader has the object already, so without a fence of its own it may read the field first.
import java.lang.invoke.VarHandle;

public class FencedWriterOnly {
    static FencedWriterOnly published;
    int data;

    public static void main(String[] args) {
        FencedWriterOnly known = new FencedWriterOnly();
        new Thread(() -> {
            known.data = 1;
            VarHandle.releaseFence();
            published = known;
        }).start();
        assert published == null || known.data == 1;
    }
}
