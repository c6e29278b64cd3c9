package interleaf.junit;

/** The outcome that makes an {@link InterleafTest} pass. */
public enum Expect {
    /** Every interleaving was tried, and none went wrong. */
    VERIFIED,
    /** A violation of any kind. */
    VIOLATION,
    DEADLOCK,
    /** An uncaught exception in any thread, such as a failed assertion. */
    EXCEPTION,
    /** A data race. Expecting one turns the race detector on. */
    RACE
}
