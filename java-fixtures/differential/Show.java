// java: 11
// What the other programs in this folder print with.

import java.util.Arrays;

class Show {
    interface Attempt {
        Object run() throws Throwable;
    }

    /** Prints values on one line, with arrays spelt out and every character in ASCII. */
    static void all(Object... values) {
        StringBuilder line = new StringBuilder();
        for (char c : Arrays.deepToString(values).toCharArray()) {
            line.append(c >= ' ' && c <= '~' ? String.valueOf(c) : "\\u" + Integer.toHexString(c));
        }
        System.out.println(line);
    }

    /** Prints each result, or the class of what was thrown. */
    static void attempts(Attempt... attempts) {
        for (Attempt attempt : attempts) {
            try {
                all(attempt.run());
            } catch (Throwable failure) {
                all(failure.getClass(), failure.getCause() == null ? null : failure.getCause().getClass());
            }
        }
    }

    /** For members that come in no fixed order. */
    static void sorted(Object[] values) {
        all(Arrays.stream(values).map(String::valueOf).sorted().toArray());
    }
}
