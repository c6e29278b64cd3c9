// expect: exception
// java: 11
// The order of Map.of differs from run to run, also when a concatenation prints it.
import java.util.Map;

public class MapOfOrderIsConcatenated {
    public static void main(String[] args) throws Exception {
        assert ("" + Map.of("a", 1, "b", 2)).startsWith("{b");
    }
}
