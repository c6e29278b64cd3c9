package interleaf.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.HierarchyTraversalMode.BOTTOM_UP;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import interleaf.host.Checker;
import interleaf.host.Launcher;
import interleaf.host.Result;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs an {@link InterleafTest}, with its set-up and tear-down, in the checker instead of this JVM. */
public final class InterleafExtension implements InvocationInterceptor {
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
    }

    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) {
        invocation.skip();
        InterleafTest test = findAnnotation(method.getExecutable(), InterleafTest.class)
                .orElseThrow(() -> new IllegalStateException("InterleafExtension is for @InterleafTest methods"));
        Result result = Checker.check(launcher(method.getExecutable(), context), arguments(test));
        switch (test.expect()) {
            case VIOLATION:
                result.requireViolation();
                break;
            case DEADLOCK:
                result.requireViolationOf(Result.DEADLOCK);
                break;
            case EXCEPTION:
                result.requireViolationOf(Result.UNCAUGHT_EXCEPTION);
                break;
            case RACE:
                result.requireViolationOf(Result.RACE);
                break;
            default:
                result.requireVerified();
        }
    }

    private static Launcher launcher(Method test, ExtensionContext context) {
        List<Class<?>> classes = new ArrayList<>();
        for (Object instance : context.getRequiredTestInstances().getAllInstances()) {
            classes.add(instance.getClass());
        }
        Launcher launcher = new Launcher(classes, test.getName());
        callSetUp(launcher, classes, BeforeAll.class);
        callSetUp(launcher, classes, BeforeEach.class);
        launcher.call(classes.size() - 1, test);
        for (int level = classes.size() - 1; level >= 0; level--) {
            for (Method method : findAnnotatedMethods(classes.get(level), AfterEach.class, BOTTOM_UP)) {
                launcher.call(level, method);
            }
        }
        return launcher;
    }

    private static void callSetUp(Launcher launcher, List<Class<?>> classes, Class<? extends Annotation> phase) {
        for (int level = 0; level < classes.size(); level++) {
            for (Method method : findAnnotatedMethods(classes.get(level), phase, TOP_DOWN)) {
                launcher.call(level, method);
            }
        }
    }

    private static List<String> arguments(InterleafTest test) {
        List<String> arguments = new ArrayList<>(Arrays.asList("--time-limit", test.timeLimit()));
        if (!test.saveSchedule().isEmpty()) {
            arguments.addAll(Arrays.asList("--save-schedule", test.saveSchedule()));
        }
        if (!test.replay().isEmpty()) {
            arguments.addAll(Arrays.asList("--replay", test.replay()));
        }
        arguments.addAll(Arrays.asList(test.options()));
        if (test.races() || test.expect() == Expect.RACE) {
            arguments.add("+listener+=," + Result.RACE);
        }
        return arguments;
    }
}
