package interleaf.runner;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The entry of each check that `interleaf test` makes. It runs only inside the checker. */
final class Main {
    private Main() {}

    /** Takes `list` and the names of classes, or `run` and the ids of what to run. */
    public static void main(String[] arguments) throws ClassNotFoundException {
        List<String> rest = Arrays.asList(arguments).subList(1, arguments.length);
        if (arguments[0].equals("list")) {
            list(rest);
        } else if (rest.get(0).startsWith(Four.PREFIX)) {
            Four.run(rest.get(0));
        } else {
            Platform.run(rest);
        }
        Front.end();
    }

    private static void list(List<String> names) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            classes.add(load(name));
        }
        if (isPresent("org.junit.platform.launcher.Launcher")) {
            Platform.list(classes);
        }
        if (isPresent("org.junit.runner.Request")) {
            Four.list(classes);
        }
    }

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }

    static boolean isPresent(String name) {
        try {
            return load(name) != null;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
