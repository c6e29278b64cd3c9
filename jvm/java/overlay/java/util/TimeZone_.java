package overlay.java.util;

import interleaf.vm.Host;
import interleaf.vm.Vm;
import java.util.SimpleTimeZone;
import java.util.TimeZone;

/** The usual default is UTC, which needs no time-zone database. */
public class TimeZone_ {
    public static volatile TimeZone defaultTimeZone;

    public static void setDefault(TimeZone zone) {
        Vm.changeSetting();
        defaultTimeZone = zone == null ? null : (TimeZone) zone.clone();
    }

    static TimeZone getDefaultRef() {
        TimeZone chosen = defaultTimeZone;
        String given = Host.property("user.timezone");
        return chosen != null ? chosen : given.equals("UTC") ? new SimpleTimeZone(0, "UTC") : TimeZone.getTimeZone(given);
    }
}
