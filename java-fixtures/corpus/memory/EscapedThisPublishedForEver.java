// expect: ok
// java: 11
// The search ends although the escaped object is stored, and its field frozen, again and again.
import java.lang.reflect.Field;

public class EscapedThisPublishedForEver {
    static EscapedThisPublishedForEver early, late;
    final int size;

    EscapedThisPublishedForEver() {
        size = 42;
        early = this;
    }

    public static void main(String[] args) throws Exception {
        Field field = EscapedThisPublishedForEver.class.getDeclaredField("size");
        field.setAccessible(true);
        Thread writer = new Thread(() -> {
            try {
                for (EscapedThisPublishedForEver box = new EscapedThisPublishedForEver(); ; late = box) field.setInt(box, 42);
            } catch (IllegalAccessException impossible) {
            }
        });
        writer.setDaemon(true);
        writer.start();
        EscapedThisPublishedForEver seen = late;
        assert seen == null || seen.size == 42;
    }
}
