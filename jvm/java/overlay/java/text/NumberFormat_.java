package overlay.java.text;

import interleaf.vm.English;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.Locale;

public class NumberFormat_ {
    private static native NumberFormat getNumberInstance$original(Locale locale);

    public static NumberFormat getNumberInstance(Locale locale) {
        return English.hasNumbers(locale) ? new DecimalFormat("#,##0.###", new DecimalFormatSymbols(locale))
                : getNumberInstance$original(locale);
    }

    public static NumberFormat getNumberInstance() {
        return getNumberInstance(Locale.getDefault(Locale.Category.FORMAT));
    }

    public static NumberFormat getInstance(Locale locale) {
        return getNumberInstance(locale);
    }

    public static NumberFormat getInstance() {
        return getNumberInstance();
    }

    private static native NumberFormat getIntegerInstance$original(Locale locale);

    public static NumberFormat getIntegerInstance(Locale locale) {
        if (!English.hasNumbers(locale)) {
            return getIntegerInstance$original(locale);
        }
        NumberFormat format = getNumberInstance(locale);
        format.setMaximumFractionDigits(0);
        format.setParseIntegerOnly(true);
        return format;
    }
}
