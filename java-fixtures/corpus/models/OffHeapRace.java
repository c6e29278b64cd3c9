// expect: race
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// Memory outside the heap can be raced on too.
import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class OffHeapRace {
    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        long address = unsafe.allocateMemory(4);
        new Thread(() -> unsafe.putInt(address, 1)).start();
        unsafe.putInt(address, 2);
    }
}
