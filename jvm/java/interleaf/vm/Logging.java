package interleaf.vm;

import java.util.logging.LogManager;
import overlay.java.util.logging.LogManager_;

/** Each of these classes sets up a part of logging when it is initialised. */
public final class Logging {
    private Logging() {}

    public static final class Manager {
        static {
            LogManager_.prepareManager();
        }
    }

    public static final class Handlers {
        static {
            ((LogManager_) (Object) LogManager.getLogManager()).prepareHandlers();
        }
    }
}
