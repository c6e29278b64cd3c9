// expect: exception
// java: 11
// The order of Set.of differs from run to run, also when String.join goes through it.
import java.util.Set;

public class SetOfOrderIsJoined {
    public static void main(String[] args) throws Exception {
        assert String.join("", Set.of("a", "b")).equals("ab");
    }
}
