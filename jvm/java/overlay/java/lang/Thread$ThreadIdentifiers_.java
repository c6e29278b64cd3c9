package overlay.java.lang;

import overlay.Added;

/** The real one counts at a raw address. */
class Thread$ThreadIdentifiers_ {
    @Added private static long last;

    static {}

    static synchronized long next() {
        return Thread_.skipOwnIds(++last);
    }
}
