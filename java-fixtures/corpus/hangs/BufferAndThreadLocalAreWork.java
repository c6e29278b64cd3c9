// expect: ok
// java: 11
// No execution ends. Each loop has an exit, and changes only what a buffer or a thread-local holds.
import java.nio.ByteBuffer;

public class BufferAndThreadLocalAreWork {
    static final ByteBuffer buffer = ByteBuffer.allocate(1);
    static final ThreadLocal<Boolean> side = ThreadLocal.withInitial(() -> false);
    static volatile boolean stop;

    public static void main(String[] args) {
        new Thread(() -> {
            while (!stop) buffer.put(0, (byte) (1 - buffer.get(0)));
        }).start();
        while (!stop) side.set(!side.get());
    }
}
