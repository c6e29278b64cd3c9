package interleaf.vm;

/** What a program may learn of the machine that the check runs on. */
public final class Host {
    public static final long MISSING = -1;
    public static final long FOLDER = -2;

    private Host() {}

    public static native String property(String name);
    static native String[] propertyNames();
    /** Names and values in turn. */
    static native String[] environment();
    /** The class path entries that have a resource, with an empty string for the JDK. */
    static native String[] resourcePlaces(String name);
    static native byte[] resource(String name, int place);
    public static native boolean hasModule(String name);
    /** Those in the JDK, with slashes. */
    static native String[] providers(Class<?> service);
    /** The size of a file, or else MISSING or FOLDER. */
    public static native long fileSize(String path);
    /** When it was last changed, in milliseconds. */
    public static native long fileTime(String path);
    /** Its nine bits of permissions. */
    public static native int fileMode(String path);
    /** Null if it cannot be opened. */
    public static native byte[] readFile(String path);
    public static native String[] listFolder(String path);
    /** The next of this thread's numbers, which follow from the run's seed. */
    public static native int random();
    /** Whether main is still running alone. */
    public static native boolean isBeforeSearch();
    static native void noteEmptyInput();
    /** Ends the check. The result is only there to be thrown. */
    public static native Error unsupported(String message);

    /** Counts as a read of the clock by the program. */
    public static void lookAtClock() {
        System.nanoTime();
    }
}
