package gov.nasa.jpf.tool;

import gov.nasa.jpf.util.test.TestJPF;
import gov.nasa.jpf.util.test.TestRun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** {@code RunTest [+key=value ...] TestClass [methods]} runs {@link TestJPF} tests without JUnit. */
public final class RunTest {
    private RunTest() {}

    public static void main(String[] arguments) throws ClassNotFoundException {
        List<String> words = new ArrayList<>(Arrays.asList(arguments));
        Optional<String> name = words.stream().filter(word -> !word.matches("[-+].*")).findFirst();
        if (!name.isPresent()) {
            System.err.println("usage: RunTest [+key=value ...] TestClass [methods]");
            System.exit(2);
        }
        words.remove(name.get());
        Class<? extends TestJPF> testClass = Class.forName(name.get()).asSubclass(TestJPF.class);
        System.exit(new TestRun(testClass, words.toArray(new String[0])).passes() ? 0 : 1);
    }
}
