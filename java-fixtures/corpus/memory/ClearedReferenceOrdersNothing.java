// expect: exception
// java: 11
// A reference's referent is a plain field.
import java.lang.ref.SoftReference;

public class ClearedReferenceOrdersNothing {
    static int data;

    public static void main(String[] args) {
        SoftReference<String> signal = new SoftReference<>("busy");
        new Thread(() -> {
            data = 1;
            signal.clear();
        }).start();
        assert signal.get() != null || data == 1;
    }
}
