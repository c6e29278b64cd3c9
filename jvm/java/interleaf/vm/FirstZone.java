package interleaf.vm;

/** Initialising this class fixes the default time zone, as its first use does on a JVM. */
public final class FirstZone {
    public static final String ID = named();

    private FirstZone() {}

    /** The one that the properties name now. */
    public static String named() {
        String given = System.getProperty("user.timezone", "");
        return given.isEmpty() ? "UTC" : given;
    }
}
