// expect: exception
// java: 11
// Nothing keeps the logger, so it can be collected with its level.
import java.util.logging.*;

public class UnkeptLoggerLosesLevel {
    public static void main(String[] args) throws Exception {
        Logger.getLogger("shop.orders").setLevel(Level.FINE);
        assert Logger.getLogger("shop.orders").isLoggable(Level.FINE);
    }
}
