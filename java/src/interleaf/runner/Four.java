package interleaf.runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Lists and runs the tests of JUnit 4, and those of JUnit 3 that it runs. An id has a class and a test's number in it. */
final class Four extends RunListener {
    static final String PREFIX = "junit4:";

    private boolean isSkipped;

    static void list(List<Class<?>> classes) {
        for (Class<?> type : classes) {
            List<Description> tests = holdsTests(type) ? testsOf(Request.aClass(type)) : new ArrayList<>();
            for (int number = 0; number < tests.size(); number++) {
                String method = tests.get(number).getMethodName();
                String id = PREFIX + number + ":" + type.getName();
                Front.tell(Front.TEST, id, tests.get(number).getClassName(), method == null ? "" : method);
            }
        }
    }

    private static boolean holdsTests(Class<?> type) {
        boolean holdsTests = has(type, "org.junit.runner.RunWith");
        for (Class<?> declarer = type; declarer != null; declarer = declarer.getSuperclass()) {
            holdsTests |= declarer.getName().equals("junit.framework.TestCase");
            for (Method method : declarer == Object.class ? new Method[0] : declarer.getDeclaredMethods()) {
                holdsTests |= has(method, "org.junit.Test");
            }
        }
        boolean isInner = type.getEnclosingClass() != null && !Modifier.isStatic(type.getModifiers());
        return holdsTests && !isInner && !Modifier.isAbstract(type.getModifiers());
    }

    private static boolean has(AnnotatedElement element, String annotation) {
        for (Annotation present : element.getAnnotations()) {
            if (present.annotationType().getName().equals(annotation)) {
                return true;
            }
        }
        return false;
    }

    private static List<Description> testsOf(Request request) {
        List<Description> tests = new ArrayList<>();
        addTests(request.getRunner().getDescription(), tests);
        return tests;
    }

    private static void addTests(Description description, List<Description> tests) {
        if (description.getChildren().isEmpty()) {
            tests.add(description);
        }
        for (Description child : description.getChildren()) {
            addTests(child, tests);
        }
    }

    static void run(String id) throws ClassNotFoundException {
        String[] parts = id.split(":", 3);
        Request all = Request.aClass(Main.load(parts[2]));
        List<Description> tests = testsOf(all);
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Four());
        (tests.size() == 1 ? all : all.filterWith(tests.get(Integer.parseInt(parts[1])))).getRunner().run(notifier);
    }

    public void testFailure(Failure failure) {
        Front.fail(failure.getException());
    }

    public void testAssumptionFailure(Failure failure) {
        isSkipped = true;
        Front.tell(Front.SKIPPED, String.valueOf(failure.getMessage()));
    }

    public void testIgnored(Description test) {
        Front.tell(Front.SKIPPED, "it is marked @Ignore");
    }

    public void testFinished(Description test) {
        if (!isSkipped) {
            Front.tell(Front.PASSED);
        }
    }
}
