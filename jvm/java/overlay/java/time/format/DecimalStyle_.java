package overlay.java.time.format;

import java.time.format.DecimalStyle;
import java.util.Locale;

public class DecimalStyle_ {
    private static native DecimalStyle create(Locale locale);

    /** Leaves out a shared cache. */
    public static DecimalStyle of(Locale locale) {
        return create(locale);
    }
}
