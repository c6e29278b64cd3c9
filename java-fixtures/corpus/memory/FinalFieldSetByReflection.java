// expect: exception
// java: 11
// Main has the object already, so only a race tells it of the new value.
import java.lang.reflect.Field;

public class FinalFieldSetByReflection {
    static boolean ready;
    final int size;

    FinalFieldSetByReflection(int size) {
        this.size = size;
    }

    public static void main(String[] args) throws Exception {
        FinalFieldSetByReflection box = new FinalFieldSetByReflection(1);
        Field field = FinalFieldSetByReflection.class.getDeclaredField("size");
        field.setAccessible(true);
        new Thread(() -> {
            try {
                field.setInt(box, 2);
            } catch (IllegalAccessException impossible) {
            }
            ready = true;
        }).start();
        assert !ready || box.size == 2;
    }
}
