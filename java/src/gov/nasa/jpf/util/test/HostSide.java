package gov.nasa.jpf.util.test;

import interleaf.host.Checker;
import interleaf.host.Launcher;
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
        Method method;
        try {
            method = callingClass().getDeclaredMethod(caller().getMethodName());
        } catch (NoSuchMethodException hasParameters) {
            throw new IllegalStateException("a verify call must stand in a test method without parameters");
        }
        Launcher launcher = new Launcher(Collections.singletonList(test.getClass()), method.getName());
        launcher.call(0, method);
        List<String> all = new ArrayList<>(Arrays.asList(arguments));
        all.addAll(commonArguments);
        return Checker.check(launcher, all);
    }

    static Class<?> callingClass() {
        try {
            return Class.forName(caller().getClassName(), false, Thread.currentThread().getContextClassLoader());
        } catch (ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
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
