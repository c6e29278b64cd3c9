// expect: exception
// java: 11
// LogManager's own shutdown hook removes every handler, while the program's hook still logs.
import java.util.concurrent.locks.*;
import java.util.logging.*;

public class HookLogsAfterReset {
    static final Logger LOG = Logger.getLogger("app");

    public static void main(String[] args) {
        LOG.addHandler(new ConsoleHandler());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            LockSupport.parkNanos(100_000_000);
            assert LOG.getHandlers().length == 1;
        }));
    }
}
