package overlay.java.util;

import interleaf.vm.English;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

public class Calendar_ {
    private int firstDayOfWeek;
    private int minimalDaysInFirstWeek;

    private static native Calendar createCalendar$original(TimeZone zone, Locale locale);
    private native void setWeekCountData$original(Locale locale);

    private static Calendar createCalendar(TimeZone zone, Locale locale) {
        return English.hasDates(locale) ? new GregorianCalendar(zone, locale) : createCalendar$original(zone, locale);
    }

    private void setWeekCountData(Locale locale) {
        if (English.hasDates(locale)) {
            firstDayOfWeek = Calendar.SUNDAY;
            minimalDaysInFirstWeek = 1;
        } else {
            setWeekCountData$original(locale);
        }
    }
}
