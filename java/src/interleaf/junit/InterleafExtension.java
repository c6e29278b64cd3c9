package interleaf.junit;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import gov.nasa.jpf.vm.Verify;
import interleaf.host.Checker;
import interleaf.host.Result;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/** Hands each test to the checker, in which JUnit runs it with its whole life cycle. There this does nothing. */
public final class InterleafExtension implements BeforeTestExecutionCallback, InvocationInterceptor {
    /** This is outside the reach of {@code @Timeout}, which is about the test and not about its check. */
    public void beforeTestExecution(ExtensionContext context) {
        if (!Verify.isRunningInJPF() && !isFactory(context)) {
            check(context);
        }
    }

    public void interceptDynamicTest(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
        leaveToChecker(invocation);
        if (!Verify.isRunningInJPF()) {
            check(context);
        }
    }

    public void interceptDynamicTest(Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
            throws Throwable {
        interceptDynamicTest(invocation, context);
    }

    public void interceptTestMethod(Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        leaveToChecker(invocation);
    }

    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) throws Throwable {
        leaveToChecker(invocation);
    }

    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) throws Throwable {
        leaveToCheckerUnlessFactory(invocation, context);
    }

    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) throws Throwable {
        leaveToCheckerUnlessFactory(invocation, context);
    }

    /** It may assert what the tests have done, and here they have done nothing. */
    public void interceptAfterAllMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context) throws Throwable {
        try {
            invocation.proceed();
        } catch (AssertionError failure) {
            if (Verify.isRunningInJPF()) {
                throw failure;
            }
        }
    }

    private static void leaveToChecker(Invocation<Void> invocation) throws Throwable {
        if (Verify.isRunningInJPF()) {
            invocation.proceed();
        } else {
            invocation.skip();
        }
    }

    /** A factory runs here too, to name its tests. */
    private static void leaveToCheckerUnlessFactory(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
        if (isFactory(context)) {
            invocation.proceed();
        } else {
            leaveToChecker(invocation);
        }
    }

    private static boolean isFactory(ExtensionContext context) {
        return context.getTestMethod().get().getReturnType() != void.class;
    }

    private static void check(ExtensionContext context) {
        ExtensionContext declared = context;
        while (!declared.getTestMethod().isPresent()) {
            declared = declared.getParent().get();
        }
        Class<?> type = declared.getRequiredTestClass();
        Method method = declared.getTestMethod().get();
        Result result = Checker.checkTest(type, method.getName(), context.getUniqueId(), options(type, method));
        if (result.isSkipped()) {
            throw new TestAbortedException(result.remark());
        }
        result.requirePass();
        if (result.isBounded()) {
            System.out.println(type.getName() + "#" + method.getName() + ": " + result.remark());
        }
    }

    /** What the nearest {@link InterleafTest} asks for, as words of the command line. {@code method} may be null. */
    public static List<String> options(Class<?> type, Method method) {
        Optional<InterleafTest> nearest = method == null ? Optional.empty() : findAnnotation(method, InterleafTest.class);
        for (Class<?> around = type; around != null && !nearest.isPresent(); around = around.getEnclosingClass()) {
            nearest = findAnnotation(around, InterleafTest.class);
        }
        List<String> words = new ArrayList<>();
        if (nearest.isPresent()) {
            InterleafTest test = nearest.get();
            words.add("+junit.expect=" + test.expect());
            add(words, "--time-limit", test.timeLimit(), "");
            add(words, "--save-schedule", test.saveSchedule(), "");
            add(words, "--replay", test.replay(), "");
            add(words, "--executions", test.executions(), -1);
            add(words, "--preemptions", test.preemptions(), -1);
            add(words, "--seconds", test.seconds(), -1);
            words.addAll(Arrays.asList(test.options()));
            if (test.races() || test.expect() == Expect.RACE) {
                words.add("+listener+=," + Result.RACE);
            }
        }
        return words;
    }

    private static void add(List<String> words, String option, Object value, Object unset) {
        if (!value.equals(unset)) {
            words.add(option + "=" + value);
        }
    }
}
