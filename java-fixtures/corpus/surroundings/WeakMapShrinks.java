// expect: exception
// java: 11
// Nothing else leads to the key, so a collection may empty the map.
import java.util.Map;
import java.util.WeakHashMap;

public class WeakMapShrinks {
    public static void main(String[] args) throws Exception {
        Map<Object, Integer> sizes = new WeakHashMap<>();
        sizes.put(new Object(), 1);
        assert sizes.size() == 1;
    }
}
