package interleaf.junit;

import interleaf.host.Checker;
import java.util.Arrays;

/** Runs {@code interleaf linearize} from an ordinary test of any framework. */
public final class Linearizability {
    private Linearizability() {}

    /**
     * Throws an {@link AssertionError} with the report unless the class passes.
     *
     * @param options words for the command line, such as {@code "--operations", "put,take"}
     */
    public static void check(Class<?> type, String... options) {
        Checker.checkClass(type, Arrays.asList(options)).requireVerified();
    }
}
