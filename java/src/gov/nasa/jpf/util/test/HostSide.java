package gov.nasa.jpf.util.test;

import interleaf.host.Checker;
import interleaf.host.Result;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The half of {@link TestJPF} that runs on a plain JVM. A checked program never loads it. */
final class HostSide {
    /** Settings that {@link TestRun} adds to every check. */
    static volatile List<String> commonArguments = Collections.emptyList();

    private HostSide() {}

    /** Checks the method that called {@link TestJPF}, on a new instance of the test's class. */
    static Result check(TestJPF test, String[] arguments) {
        return check(test, caller(), arguments);
    }

    static Result check(TestJPF test, StackTraceElement named, String[] arguments) {
        Class<?> owner = classOf(named);
        Method method;
        try {
            method = owner.getDeclaredMethod(named.getMethodName());
        } catch (NoSuchMethodException absent) {
            throw new IllegalStateException("only a method without parameters can be checked, unlike " + named);
        }
        Class<?> receiver = owner.isInstance(test) ? test.getClass() : owner;
        List<String> all = new ArrayList<>(Arrays.asList(arguments));
        all.addAll(commonArguments);
        return Checker.checkMethod(receiver, method.getName(), all).restoreCounters();
    }

    static Class<?> callingClass() {
        return classOf(caller());
    }

    private static Class<?> classOf(StackTraceElement frame) {
        try {
            return Class.forName(frame.getClassName(), false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException absent) {
            throw new IllegalStateException(absent);
        }
    }

    static boolean isCalledFrom(String classPrefix) {
        return Arrays.stream(new Throwable().getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith(classPrefix));
    }

    private static StackTraceElement caller() {
        List<String> ours = Arrays.asList(HostSide.class.getName(), TestJPF.class.getName());
        return Arrays.stream(new Throwable().getStackTrace())
                .filter(frame -> !ours.contains(frame.getClassName()))
                .findFirst()
                .orElseThrow(IllegalStateException::new);
    }
}
