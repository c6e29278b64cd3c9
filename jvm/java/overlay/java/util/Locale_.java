package overlay.java.util;

import interleaf.vm.Host;
import interleaf.vm.Vm;
import java.util.Locale;

public class Locale_ {
    private static volatile Locale defaultDisplayLocale;
    private static volatile Locale defaultFormatLocale;

    private static native Locale initDefault$original();

    private static Locale initDefault() {
        boolean isUsual = Host.property("user.language").equals("en") && Host.property("user.country").equals("US");
        return isUsual ? Locale.US : initDefault$original();
    }

    private static native void setDefault$original(Locale.Category category, Locale locale);

    public static void setDefault(Locale.Category category, Locale locale) {
        Vm.changeSetting();
        setDefault$original(category, locale);
    }

    public static Locale getDefault(Locale.Category category) {
        Locale chosen = category.equals(Locale.Category.DISPLAY) ? defaultDisplayLocale : defaultFormatLocale;
        return chosen != null ? chosen : Locale.getDefault();
    }
}
