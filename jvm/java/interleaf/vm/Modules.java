package interleaf.vm;

import overlay.java.lang.Module_;

/** There are two modules: one for the whole JDK, and the unnamed one. */
public final class Modules {
    public static final Module LIBRARY = Module_.named("java.base");
    public static final Module UNNAMED = Module_.named(null);

    private Modules() {}
}
