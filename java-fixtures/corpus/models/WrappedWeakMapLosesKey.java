// expect: exception
// java: 11
// A weak map loses its keys behind a wrapper too.
import java.util.*;

public class WrappedWeakMapLosesKey {
    public static void main(String[] args) throws Exception {
        Map<Object, String> names = Collections.synchronizedMap(new WeakHashMap<>());
        names.put(new Object(), "first");
        assert names.size() == 1;
    }
}
