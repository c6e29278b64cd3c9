// expect: exception
// java: 11
// The fence does nothing for a write that comes after it.
import java.lang.invoke.VarHandle;

public class FencedConstructorLateWrite {
    static Settings instance;

    static final class Settings {
        int port = 80;

        Settings() {
            VarHandle.releaseFence();
            port = 443;
        }
    }

    public static void main(String[] args) {
        new Thread(() -> instance = new Settings()).start();
        Settings seen = instance;
        assert seen == null || seen.port == 443;
    }
}
