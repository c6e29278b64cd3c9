// expect: ok
// java: 11
// HotSpot reads a referent anew each time.
import java.lang.ref.SoftReference;

public class ClearedReferenceIsSeen {
    public static void main(String[] args) {
        SoftReference<String> signal = new SoftReference<>("busy");
        new Thread(signal::clear).start();
        while (signal.get() != null) {}
    }
}
