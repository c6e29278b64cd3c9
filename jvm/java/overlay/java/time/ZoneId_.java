package overlay.java.time;

import java.time.ZoneId;
import java.util.TimeZone;
import overlay.java.util.TimeZone_;

public class ZoneId_ {
    public static ZoneId systemDefault() {
        return TimeZone_.isUsual$() ? ZoneId.of("UTC") : TimeZone.getDefault().toZoneId();
    }
}
