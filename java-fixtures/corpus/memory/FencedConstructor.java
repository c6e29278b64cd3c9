// expect: ok
// java: 11
// A release fence at the end of a constructor is how HotSpot itself protects final fields.
import java.lang.invoke.VarHandle;

public class FencedConstructor {
    static Settings instance;

    static final class Settings {
        volatile int port = 80;
        int[] retries = {3};

        Settings() {
            VarHandle.storeStoreFence();
        }
    }

    public static void main(String[] args) {
        new Thread(() -> instance = new Settings()).start();
        Settings seen = instance;
        assert seen == null || seen.port == 80 && seen.retries[0] == 3;
    }
}
