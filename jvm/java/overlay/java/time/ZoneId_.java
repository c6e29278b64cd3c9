package overlay.java.time;

import java.time.ZoneId;
import java.util.TimeZone;
import overlay.java.util.TimeZone_;

public class ZoneId_ {
    public static ZoneId systemDefault() {
        TimeZone chosen = TimeZone_.defaultTimeZone;
        return chosen != null ? chosen.toZoneId() : ZoneId.of("UTC");
    }
}
