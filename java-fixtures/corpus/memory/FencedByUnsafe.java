// expect: ok
// java: 11
// A fence that the program makes through Unsafe is its own.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class FencedByUnsafe {
    static FencedByUnsafe instance;
    int port = 80;

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        new Thread(() -> {
            FencedByUnsafe settings = new FencedByUnsafe();
            unsafe.storeFence();
            instance = settings;
        }).start();
        FencedByUnsafe seen = instance;
        assert seen == null || seen.port == 80;
    }
}
