// expect: ok
// java: 11
// A final field is frozen again after each change by reflection (JLS 17.5.3), and the earlier freeze still holds.
import java.lang.reflect.Field;

public class FinalFieldSetBeforePublication {
    static FinalFieldSetBeforePublication shared;
    final int[] parts;

    FinalFieldSetBeforePublication() {
        parts = new int[] {1};
    }

    public static void main(String[] args) throws Exception {
        Field field = FinalFieldSetBeforePublication.class.getDeclaredField("parts");
        field.setAccessible(true);
        new Thread(() -> {
            try {
                FinalFieldSetBeforePublication box = new FinalFieldSetBeforePublication();
                field.set(box, new int[] {2});
                shared = box;
                field.set(box, field.get(box));
            } catch (IllegalAccessException impossible) {
            }
        }).start();
        FinalFieldSetBeforePublication seen = shared;
        assert seen == null || seen.parts[0] == 2;
    }
}
