package gov.nasa.jpf.util.test;

import gov.nasa.jpf.util.TypeRef;
import gov.nasa.jpf.vm.Verify;
import interleaf.host.Result;

/**
 * The base of tests whose body is model checked: {@code if (verifyDeadlock()) { ... }}.
 *
 * <p>Such a method runs twice. Under JUnit, the {@code verify} call starts interleaf on the method,
 * throws unless the outcome is the expected one, and returns false. Under interleaf, it returns true.
 * The arguments are those of the command line, such as {@code "+listener=.listener.PreciseRaceDetector"}.
 */
public abstract class TestJPF {
    private static final String ASSERTION_ERROR = "java.lang.AssertionError";

    public static boolean isJPFRun() {
        return Verify.isRunningInJPF();
    }

    public static boolean isJUnitRun() {
        return HostSide.isCalledFrom("org.junit.");
    }

    public static boolean isRunTestRun() {
        return HostSide.isCalledFrom("gov.nasa.jpf.tool.RunTest");
    }

    /** Runs the named methods, or else all that have {@code @Test}. Words that start with + are settings. */
    public static void runTests(Class<? extends TestJPF> testClass, String... arguments) {
        if (!new TestRun(testClass, arguments).passes()) {
            throw new AssertionError("tests of " + testClass.getName() + " failed");
        }
    }

    protected static void runTestsOfThisClass(String[] arguments) {
        runTests(HostSide.callingClass().asSubclass(TestJPF.class), arguments == null ? new String[0] : arguments);
    }

    /** Passes only if the whole state space was searched. */
    protected boolean verifyNoPropertyViolation(String... arguments) {
        return isJPFRun() || skipBody(noPropertyViolation(arguments));
    }

    protected boolean verifyAssertionError(String... arguments) {
        return isJPFRun() || skipBody(assertionError(arguments));
    }

    protected boolean verifyAssertionErrorDetails(String details, String... arguments) {
        return isJPFRun() || skipBody(assertionErrorDetails(details, arguments));
    }

    protected boolean verifyUnhandledException(String exception, String... arguments) {
        return isJPFRun() || skipBody(unhandledException(exception, null, arguments));
    }

    protected boolean verifyUnhandledExceptionDetails(String exception, String details, String... arguments) {
        return isJPFRun() || skipBody(unhandledException(exception, details, arguments));
    }

    protected boolean verifyDeadlock(String... arguments) {
        return isJPFRun() || skipBody(deadlock(arguments));
    }

    protected boolean verifyPropertyViolation(TypeRef property, String... arguments) {
        return isJPFRun() || skipBody(HostSide.check(this, arguments).requireViolationOf(property.toString()));
    }

    /** Passes if interleaf refuses the check. It has none of JPF's exception types to compare. */
    protected boolean verifyJPFException(TypeRef exception, String... arguments) {
        return isJPFRun() || skipBody(HostSide.check(this, arguments).requireRefusal());
    }

    private static boolean skipBody(Result asExpected) {
        return false;
    }

    protected Result noPropertyViolation(String... arguments) {
        return HostSide.check(this, arguments).requireVerified();
    }

    protected Result assertionError(String... arguments) {
        return unhandledException(ASSERTION_ERROR, null, arguments);
    }

    protected Result assertionErrorDetails(String details, String... arguments) {
        return unhandledException(ASSERTION_ERROR, details, arguments);
    }

    protected Result unhandledException(String exception, String details, String... arguments) {
        return HostSide.check(this, arguments).requireUncaught(exception, details);
    }

    protected Result deadlock(String... arguments) {
        return HostSide.check(this, arguments).requireViolationOf(Result.DEADLOCK);
    }

    /** Names a method to check in place of the calling one. */
    protected StackTraceElement setTestMethod(String className, String methodName) {
        return new StackTraceElement(className, methodName, null, -1);
    }

    protected StackTraceElement setTestMethod(String methodName) {
        return setTestMethod(getClass().getName(), methodName);
    }

    protected Result noPropertyViolation(StackTraceElement method, String... arguments) {
        return HostSide.check(this, method, arguments).requireVerified();
    }

    protected Result assertionError(StackTraceElement method, String... arguments) {
        return unhandledException(method, ASSERTION_ERROR, null, arguments);
    }

    protected Result assertionErrorDetails(StackTraceElement method, String details, String... arguments) {
        return unhandledException(method, ASSERTION_ERROR, details, arguments);
    }

    protected Result unhandledException(StackTraceElement method, String exception, String details, String... arguments) {
        return HostSide.check(this, method, arguments).requireUncaught(exception, details);
    }

    public static void fail() {
        throw new AssertionError();
    }

    public static void fail(String message) {
        throw new AssertionError(message);
    }

    public static void assertTrue(String message, boolean condition) {
        if (!condition) {
            fail(message);
        }
    }

    public static void assertTrue(boolean condition) {
        assertTrue("expected true", condition);
    }

    public static void assertFalse(String message, boolean condition) {
        assertTrue(message, !condition);
    }

    public static void assertFalse(boolean condition) {
        assertFalse("expected false", condition);
    }

    public static void assertNull(String message, Object value) {
        assertTrue(message, value == null);
    }

    public static void assertNull(Object value) {
        assertNull("expected null", value);
    }

    public static void assertNotNull(String message, Object value) {
        assertTrue(message, value != null);
    }

    public static void assertNotNull(Object value) {
        assertNotNull("expected an object", value);
    }

    public static void assertSame(String message, Object expected, Object actual) {
        assertTrue(message, expected == actual);
    }

    public static void assertSame(Object expected, Object actual) {
        assertSame("expected the same object", expected, actual);
    }

    public static void assertEquals(String message, Object expected, Object actual) {
        if (expected == null ? actual != null : !expected.equals(actual)) {
            failUnequal(message, expected, actual);
        }
    }

    public static void assertEquals(Object expected, Object actual) {
        assertEquals(null, expected, actual);
    }

    public static void assertEquals(String message, long expected, long actual) {
        if (expected != actual) {
            failUnequal(message, expected, actual);
        }
    }

    public static void assertEquals(long expected, long actual) {
        assertEquals(null, expected, actual);
    }

    public static void assertEquals(String message, int expected, int actual) {
        assertEquals(message, (long) expected, (long) actual);
    }

    public static void assertEquals(int expected, int actual) {
        assertEquals(null, expected, actual);
    }

    public static void assertEquals(String message, double expected, double actual, double delta) {
        if (Double.compare(expected, actual) != 0 && !(Math.abs(expected - actual) <= delta)) {
            failUnequal(message, expected, actual);
        }
    }

    public static void assertEquals(double expected, double actual, double delta) {
        assertEquals(null, expected, actual, delta);
    }

    public static void assertEquals(String message, double expected, double actual) {
        assertEquals(message, expected, actual, 0.0);
    }

    public static void assertEquals(double expected, double actual) {
        assertEquals(null, expected, actual, 0.0);
    }

    public static void assertEquals(String message, float expected, float actual, float delta) {
        assertEquals(message, (double) expected, (double) actual, (double) delta);
    }

    public static void assertEquals(float expected, float actual, float delta) {
        assertEquals(null, expected, actual, delta);
    }

    public static void assertEquals(String message, float expected, float actual) {
        assertEquals(message, expected, actual, 0f);
    }

    public static void assertEquals(float expected, float actual) {
        assertEquals(null, expected, actual, 0f);
    }

    public static void assertArrayEquals(byte[] expected, byte[] actual) {
        assertTrue("the arrays differ", java.util.Arrays.equals(expected, actual));
    }

    private static void failUnequal(String message, Object expected, Object actual) {
        fail(message != null ? message : "expected " + expected + " but was " + actual);
    }
}
