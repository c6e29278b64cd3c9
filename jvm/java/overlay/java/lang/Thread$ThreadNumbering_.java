package overlay.java.lang;

/** From JDK 21, where the real one starts reflection. */
class Thread$ThreadNumbering_ {
    private static int drawn;

    static {}

    static synchronized int next() {
        return drawn++;
    }
}
