// expect: exception
// java: 11
// A read of several elements at once is never stale, so it must also get to run between the two writes.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

public class WideReadBetweenTwoWrites {
    static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    static int data;

    public static void main(String[] args) {
        byte[] bytes = new byte[2];
        new Thread(() -> {
            data = 1;
            bytes[0] = 1;
            bytes[0] = 2;
        }).start();
        assert bytes[0] < 0 || (short) SHORTS.get(bytes, 0) != 1 || data == 1;
    }
}
