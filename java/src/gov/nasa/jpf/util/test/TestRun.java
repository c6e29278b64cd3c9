package gov.nasa.jpf.util.test;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Runs the tests of one class without JUnit, knowing its annotations and TestNG's by name. */
public final class TestRun {
    private final Class<? extends TestJPF> testClass;
    private final List<String> settings = new ArrayList<>();
    private final List<String> methodNames = new ArrayList<>();

    public TestRun(Class<? extends TestJPF> testClass, String... arguments) {
        this.testClass = testClass;
        for (String argument : arguments) {
            (argument.startsWith("+") || argument.startsWith("-") ? settings : methodNames).add(argument);
        }
    }

    /** Prints a line for each test, then the totals. */
    public boolean passes() {
        HostSide.commonArguments = settings;
        int failures = 0;
        int errors = 0;
        List<Method> tests;
        try {
            tests = tests();
            invokeAll(null, "BeforeClass");
            for (Method test : tests) {
                Throwable problem = run(test);
                System.out.println(test.getName() + ": " + (problem == null ? "ok" : problem));
                if (problem instanceof AssertionError) {
                    failures++;
                } else if (problem != null) {
                    errors++;
                }
            }
            invokeAll(null, "AfterClass");
        } catch (ReflectiveOperationException problem) {
            throw new IllegalStateException("cannot run the tests of " + testClass.getName(), problem);
        }
        System.out.printf("%s: tests: %d, failures: %d, errors: %d%n", testClass.getName(), tests.size(), failures, errors);
        return failures + errors == 0;
    }

    private List<Method> tests() throws NoSuchMethodException {
        List<Method> tests = new ArrayList<>();
        for (String name : methodNames) {
            tests.add(testClass.getMethod(name));
        }
        if (tests.isEmpty()) {
            tests.addAll(annotated("Test"));
            tests.removeAll(annotated("Ignore"));
        }
        return tests;
    }

    private Throwable run(Method test) throws ReflectiveOperationException {
        try {
            Object instance = testClass.getDeclaredConstructor().newInstance();
            invokeAll(instance, "Before", "BeforeMethod");
            try {
                test.invoke(instance);
            } finally {
                invokeAll(instance, "After", "AfterMethod");
            }
            return null;
        } catch (InvocationTargetException thrown) {
            return thrown.getCause();
        }
    }

    private void invokeAll(Object instance, String... annotations) throws ReflectiveOperationException {
        for (Method method : annotated(annotations)) {
            method.invoke(instance);
        }
    }

    private List<Method> annotated(String... simpleNames) {
        List<String> wanted = Arrays.asList(simpleNames);
        return Arrays.stream(testClass.getMethods())
                .filter(method -> Arrays.stream(method.getAnnotations())
                        .anyMatch(annotation -> wanted.contains(annotation.annotationType().getSimpleName())))
                .sorted(Comparator.comparing(Method::getName))
                .collect(Collectors.toList());
    }
}
