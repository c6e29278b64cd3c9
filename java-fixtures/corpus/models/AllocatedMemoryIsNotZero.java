// expect: exception
// java: 11
// New memory holds whatever was there.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class AllocatedMemoryIsNotZero {
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        assert unsafe.getLong(unsafe.allocateMemory(8)) == 0;
    }
}
