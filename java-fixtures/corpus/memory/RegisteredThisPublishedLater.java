// expect: ok
// java: 11
// Registering the object in its constructor takes nothing from a thread that gets it afterwards, even inside another.
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

public class RegisteredThisPublishedLater {
    static class Holder {
        final RegisteredThisPublishedLater held = new RegisteredThisPublishedLater();
        RegisteredThisPublishedLater other = new RegisteredThisPublishedLater();
    }

    static final Map<Object, String> registry = new ConcurrentHashMap<>();
    static Holder shared;
    final int size;

    RegisteredThisPublishedLater() {
        registry.put(this, "known");
        size = 42;
    }

    public static void main(String[] args) {
        new Thread(() -> shared = new Holder()).start();
        Holder seen = shared;
        RegisteredThisPublishedLater other = seen == null ? null : seen.other;
        assert seen == null || seen.held.size == 42;
        assert other == null || other.size == 42;
    }
}
