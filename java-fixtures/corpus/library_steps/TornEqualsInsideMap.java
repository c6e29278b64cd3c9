// expect: exception
// java: 11
// The map calls the library's equals, which can read the first list before both additions and the second after them.
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

public class TornEqualsInsideMap {
    public static void main(String[] args) {
        Map<String, List<List<Integer>>> map = new ConcurrentHashMap<>();
        map.put("key", List.of(List.of(), List.of(1)));
        List<Integer> first = new CopyOnWriteArrayList<>();
        List<Integer> second = new CopyOnWriteArrayList<>();
        new Thread(() -> {
            first.add(1);
            second.add(1);
        }).start();
        boolean isRemoved = map.remove("key", List.of(first, second));
        assert !isRemoved;
    }
}
