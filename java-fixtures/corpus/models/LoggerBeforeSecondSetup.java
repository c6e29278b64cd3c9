// expect: ok
// java: 11
// Logging works in a program that takes two permits at once, and so has its setup run again.
import java.util.concurrent.*;
import java.util.logging.*;

public class LoggerBeforeSecondSetup {
    public static void main(String[] args) throws Exception {
        new Thread(() -> {}).start();
        Logger.getLogger("app").info("started");
        new Semaphore(2).acquire(2);
    }
}
