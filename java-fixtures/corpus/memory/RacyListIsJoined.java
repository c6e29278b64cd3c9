// expect: exception
// java: 11
// The flag is not volatile, so String.join may find the list empty.
import java.util.ArrayList;
import java.util.List;

public class RacyListIsJoined {
    static boolean ready;

    public static void main(String[] args) throws Exception {
        List<String> words = new ArrayList<>();
        new Thread(() -> {
            words.add("done");
            ready = true;
        }).start();
        assert !ready || String.join(",", words).equals("done");
    }
}
