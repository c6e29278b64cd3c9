// expect: ok
// java: 11
// A static field has no offset in an object, and an abstract class has no instance.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class UnsafeRefusesMisuse {
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        try {
            unsafe.objectFieldOffset(field);
            assert false;
        } catch (IllegalArgumentException expected) {
            // It is static.
        }
        try {
            unsafe.allocateInstance(Number.class);
            assert false;
        } catch (InstantiationException expected) {
            // It is abstract.
        }
    }
}
