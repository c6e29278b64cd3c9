package overlay.java.text;

import interleaf.vm.Vm;
import java.text.NumberFormat;
import java.text.ParsePosition;
import java.util.Date;
import java.util.Locale;

public class SimpleDateFormat_ extends DateFormat_ {
    private String pattern;
    private transient char[] compiledPattern;

    private native char[] compile(String pattern);
    private native void initializeDefaultCentury();

    private native Date parse$original(String text, ParsePosition position);

    /** Today's date decides the century of a year with two digits. */
    public Date parse(String text, ParsePosition position) {
        if (pattern.contains("y") && !pattern.contains("yyy") || pattern.contains("Y") && !pattern.contains("YYY")) {
            Vm.useDate();
        }
        return parse$original(text, position);
    }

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
