package interleaf.vm;

import java.util.Locale;

/**
 * The JDK finds a locale's data through providers and shared caches, at the cost of millions of instructions.
 * The overlays that ask here know the data of the default locale themselves.
 */
public final class English {
    private English() {}

    public static boolean hasDates(Locale locale) {
        return locale.equals(Locale.US) || locale.equals(Locale.ENGLISH);
    }

    public static boolean hasNumbers(Locale locale) {
        return hasDates(locale) || locale.equals(Locale.ROOT);
    }
}
