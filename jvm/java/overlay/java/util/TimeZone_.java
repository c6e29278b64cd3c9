package overlay.java.util;

import java.util.SimpleTimeZone;
import java.util.TimeZone;

/** The default is UTC, which needs no time-zone database. */
public class TimeZone_ {
    public static volatile TimeZone defaultTimeZone;

    static TimeZone getDefaultRef() {
        TimeZone chosen = defaultTimeZone;
        return chosen != null ? chosen : new SimpleTimeZone(0, "UTC");
    }
}
