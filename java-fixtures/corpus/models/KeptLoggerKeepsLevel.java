// expect: ok
// java: 11
// A field keeps the logger, and the logger keeps its parent.
import java.util.logging.*;

public class KeptLoggerKeepsLevel {
    static final Logger LOG = Logger.getLogger("shop.orders");

    public static void main(String[] args) throws Exception {
        Logger.getLogger("shop").setLevel(Level.FINE);
        Logger.getLogger("").setLevel(Level.OFF);
        assert Logger.getLogger("shop.orders") == LOG && LOG.isLoggable(Level.FINE);
        assert Logger.getLogger("").getLevel() == Level.OFF;
    }
}
