package overlay.java.time;

import interleaf.vm.Host;
import java.time.ZoneId;
import java.util.TimeZone;
import overlay.java.util.TimeZone_;

public class ZoneId_ {
    public static ZoneId systemDefault() {
        boolean isUsual = TimeZone_.defaultTimeZone == null && Host.property("user.timezone").equals("UTC");
        return isUsual ? ZoneId.of("UTC") : TimeZone.getDefault().toZoneId();
    }
}
