package overlay.java.text;

import java.text.NumberFormat;
import java.util.Locale;

public class SimpleDateFormat_ extends DateFormat_ {
    private String pattern;
    private transient char[] compiledPattern;

    private native char[] compile(String pattern);
    private native void initializeDefaultCentury();

    /** Leaves out a shared cache of number formats. */
    private void initialize(Locale locale) {
        compiledPattern = compile(pattern);
        numberFormat = NumberFormat.getIntegerInstance(locale);
        numberFormat.setGroupingUsed(false);
        initializeDefaultCentury();
    }
}

class DateFormat_ {
    protected NumberFormat numberFormat;
}
