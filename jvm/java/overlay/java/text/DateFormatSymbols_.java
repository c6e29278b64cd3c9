package overlay.java.text;

import interleaf.vm.English;
import java.text.DateFormatSymbols;
import java.util.Locale;

public class DateFormatSymbols_ {
    Locale locale;
    String[] eras, months, shortMonths, weekdays, shortWeekdays, ampms;
    String localPatternChars;

    private static native DateFormatSymbols getProviderInstance$original(Locale locale);
    private native void initializeData$original(Locale locale);

    private static DateFormatSymbols getProviderInstance(Locale locale) {
        return English.hasDates(locale) ? new DateFormatSymbols(locale) : getProviderInstance$original(locale);
    }

    private void initializeData(Locale locale) {
        if (!English.hasDates(locale)) {
            initializeData$original(locale);
            return;
        }
        this.locale = locale;
        eras = new String[] {"BC", "AD"};
        months = new String[] {
            "January", "February", "March", "April", "May", "June",
            "July", "August", "September", "October", "November", "December", "",
        };
        shortMonths = new String[] {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", ""};
        weekdays = new String[] {"", "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
        shortWeekdays = new String[] {"", "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
        ampms = new String[] {"AM", "PM"};
        localPatternChars = "GyMdkHmsSEDFwWahKzZ";
    }
}
