package interleaf.host;

import gov.nasa.jpf.vm.Verify;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** How a check ended. Each {@code require} method throws an {@link AssertionError} with the report if it did not end so. */
public final class Result {
    public static final String DEADLOCK = "gov.nasa.jpf.vm.NotDeadlockedProperty";
    public static final String UNCAUGHT_EXCEPTION = "gov.nasa.jpf.vm.NoUncaughtExceptionsProperty";
    public static final String RACE = "gov.nasa.jpf.listener.PreciseRaceDetector";

    private static final String FORMAT_VERSION = "1";

    private static final int VERIFIED = 0;
    private static final int VIOLATED = 1;
    private static final int BAD_INPUT = 2;
    private static final int INCOMPLETE = 3;
    private static final int UNSUPPORTED = 4;

    private final int status;
    private final Properties values;
    private final String report;

    Result(int status, Properties values, String report) {
        if (status <= VIOLATED && !FORMAT_VERSION.equals(values.getProperty("version"))) {
            throw new IllegalStateException("this jar does not fit the interleaf command. Write it again with"
                    + " `interleaf api-jar`.\n" + report);
        }
        this.status = status;
        this.values = values;
        this.report = report;
    }

    /** The exit status of the command. */
    public int status() {
        return status;
    }

    /** What the command printed. */
    public String report() {
        return report;
    }

    /** Makes {@link Verify}'s counters and values on this JVM what the check left them. */
    public Result restoreCounters() {
        for (String key : values.stringPropertyNames()) {
            String[] parts = key.split("\\.", 2);
            if (parts[0].equals("counter")) {
                Verify.setCounter(Integer.parseInt(parts[1]), Integer.parseInt(values.getProperty(key)));
            } else if (parts[0].equals("value")) {
                Verify.putValue(parts[1], Integer.parseInt(values.getProperty(key)));
            }
        }
        return this;
    }

    /** For a JUnit test: whether it is disabled, or an assumption of it failed in every execution. */
    public boolean isSkipped() {
        return "skipped".equals(values.getProperty("outcome"));
    }

    /** For a JUnit test: whether it passed a check that is no proof. */
    public boolean isBounded() {
        return "bounded".equals(values.getProperty("outcome"));
    }

    /** For a JUnit test: what {@code interleaf test} says in its row. */
    public String remark() {
        return values.getProperty("remark");
    }

    /** For a JUnit test, whose expectation the command has compared with the outcome. */
    public void requirePass() {
        if (status != VERIFIED) {
            throw failure(remark());
        }
    }

    public Result requireVerified() {
        return require(status == VERIFIED, "no violation in any interleaving");
    }

    public Result requireViolation() {
        return require(status == VIOLATED, "a violation");
    }

    public Result requireViolationOf(String property) {
        boolean found = false;
        for (int number = 1; error(number, "property") != null; number++) {
            found |= property.equals(error(number, "property"));
        }
        return require(found, "a violation of " + property);
    }

    /** The last error must be exactly this exception, with a message that ends in {@code details} unless that is null. */
    public Result requireUncaught(String exception, String details) {
        int last = 0;
        while (error(last + 1, "property") != null) {
            last++;
        }
        String thrown = UNCAUGHT_EXCEPTION.equals(error(last, "property")) ? error(last, "details") : "";
        String heading = thrown.split("\n\\s+at |\nCaused by: ", 2)[0].trim();
        boolean rightClass = heading.equals(exception) || heading.startsWith(exception + ":");
        return require(rightClass && (details == null || heading.endsWith(details.trim())),
                "an uncaught " + exception + (details == null ? "" : " ending in \"" + details + "\""));
    }

    public Result requireRefusal() {
        return require(status == BAD_INPUT || status == UNSUPPORTED, "the check to be refused");
    }

    private String error(int number, String part) {
        return values.getProperty("error." + number + "." + part);
    }

    private Result require(boolean met, String expectation) {
        if (!met) {
            throw failure("expected " + expectation + ", but " + outcome());
        }
        return this;
    }

    /** It has the stack of the checked program, so that an IDE links to the line that failed. */
    private AssertionError failure(String summary) {
        AssertionError failure = new AssertionError(summary + "\n" + report);
        List<StackTraceElement> stack = new ArrayList<>();
        for (int depth = 0; error(1, "frame." + depth) != null; depth++) {
            String[] parts = error(1, "frame." + depth).split("/", -1);
            stack.add(new StackTraceElement(parts[0], parts[1], parts[2].isEmpty() ? null : parts[2], Integer.parseInt(parts[3])));
        }
        if (!stack.isEmpty()) {
            failure.setStackTrace(stack.toArray(new StackTraceElement[0]));
        }
        return failure;
    }

    private String outcome() {
        switch (status) {
            case VERIFIED:
                return "the program was verified";
            case VIOLATED:
                return "found: " + error(1, "summary");
            case INCOMPLETE:
                return "the search was incomplete";
            default:
                return "the check could not run (status " + status + ")";
        }
    }
}
