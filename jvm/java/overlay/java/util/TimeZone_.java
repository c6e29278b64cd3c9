package overlay.java.util;

import interleaf.vm.FirstZone;
import interleaf.vm.Vm;
import java.util.TimeZone;
import overlay.Added;
import overlay.sun.util.calendar.ZoneInfo_;

/** The usual default is UTC, which needs no time-zone database. */
public class TimeZone_ {
    private static volatile TimeZone defaultTimeZone;
    /** The default has been set to null, so its next use reads the property again. */
    @Added private static boolean isCleared;

    public static void setDefault(TimeZone zone) {
        Vm.changeSetting();
        if (zone == null) {
            isCleared = true;
        }
        defaultTimeZone = zone == null ? null : (TimeZone) zone.clone();
    }

    @Added public static boolean isUsual$() {
        return defaultTimeZone == null && !isCleared && FirstZone.ID.equals("UTC");
    }

    static TimeZone getDefaultRef() {
        TimeZone chosen = defaultTimeZone;
        if (chosen == null && isCleared) {
            defaultTimeZone = chosen = named$(FirstZone.named());
        }
        return chosen != null ? chosen : named$(FirstZone.ID);
    }

    @Added private static TimeZone named$(String id) {
        if (!id.equals("UTC")) {
            return TimeZone.getTimeZone(id);
        }
        TimeZone zone = (TimeZone) (Object) new ZoneInfo_();
        zone.setID(id);
        return zone;
    }
}
