// expect: exception
// java: 11
// To compare a value, one map asks for the size of another, which lags behind its entries.
import java.util.*;
import java.util.concurrent.*;

public class MapSizeInsideOtherMapsCall {
    public static void main(String[] args) throws Exception {
        Map<Integer, Integer> inner = new ConcurrentHashMap<>();
        Map<String, Object> outer = new ConcurrentHashMap<>();
        outer.put("inner", inner);
        new Thread(() -> inner.put(1, 1)).start();
        if (inner.containsKey(1)) {
            assert outer.remove("inner", Map.of(1, 1));
        }
    }
}
