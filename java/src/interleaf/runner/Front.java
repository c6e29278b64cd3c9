package interleaf.runner;

/** The way from JUnit, inside the checker, to the command that started the check. */
final class Front {
    /** The first word of each note. The command's `testing::notes` reads them. */
    static final String TEST = "test";
    static final String GROUP = "group";
    static final String MADE = "made";
    static final String SKIPPED = "skipped";
    static final String PASSED = "passed";

    private Front() {}

    /** The command hears each note once, whichever executions make it. */
    static native void tell(String... words);

    /** Reports an exception as if nothing had caught it. */
    static native void fail(Throwable failure);

    /** Ends the program, with whatever threads the test has left running. */
    static native void end();
}
