package overlay.java.lang;

/** From JDK 21, where the real one counts at a raw address. */
class Thread$ThreadIdentifiers_ {
    private static long last;

    static {}

    static synchronized long next() {
        return ++last;
    }
}
