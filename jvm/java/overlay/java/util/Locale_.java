package overlay.java.util;

import java.util.Locale;

public class Locale_ {
    private static volatile Locale defaultDisplayLocale;
    private static volatile Locale defaultFormatLocale;

    private static Locale initDefault() {
        return Locale.US;
    }

    public static Locale getDefault(Locale.Category category) {
        Locale chosen = category.equals(Locale.Category.DISPLAY) ? defaultDisplayLocale : defaultFormatLocale;
        return chosen != null ? chosen : Locale.getDefault();
    }
}
