// expect: exception
// java: 11
// A time that is stored in milliseconds does not come back the same.
import java.time.Instant;

public class InstantIsFinerThanMillis {
    public static void main(String[] args) throws Exception {
        Instant now = Instant.now();
        assert Instant.ofEpochMilli(now.toEpochMilli()).equals(now);
    }
}
