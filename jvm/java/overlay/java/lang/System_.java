package overlay.java.lang;

import interleaf.vm.Console;
import interleaf.vm.EmptyInput;
import interleaf.vm.Environment;
import interleaf.vm.Host;
import interleaf.vm.Meta;
import interleaf.vm.SystemProperties;
import interleaf.vm.Vm;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import overlay.Added;

public class System_ {
    public static PrintStream out;
    public static PrintStream err;
    private static String lineSeparator;
    private static InputStream in;
    @Added private static boolean isInputReplaced;
    /** Null while the program has only asked for single properties. */
    public static Properties props;

    private static native void setJavaLangAccess();

    /** The little of initPhase1 that every program needs. */
    @Added public static void boot() {
        setJavaLangAccess();
        lineSeparator = new String("\n");
        out = Console.create();
        err = Console.create();
    }

    private static void setOut0(PrintStream stream) {
        Vm.changeSetting();
        out = stream;
    }

    private static void setErr0(PrintStream stream) {
        Vm.changeSetting();
        err = stream;
    }

    private static void setIn0(InputStream stream) {
        in = stream;
        isInputReplaced = true;
    }

    /** Stands for each read of the field `in`, so that other programs need not load its classes. */
    @Added public static InputStream standardInput() {
        return isInputReplaced ? in : EmptyInput.INSTANCE;
    }

    private static native void checkKey(String key);

    public static String getProperty(String key) {
        checkKey(key);
        // A read must go to the table if another thread may be about to change that.
        if (Vm.changesSettings()) {
            Vm.ensureInitialized(SystemProperties.class);
        }
        Properties all = props;
        return all == null ? Host.property(key) : all.getProperty(key);
    }

    public static String getProperty(String key, String fallback) {
        String value = getProperty(key);
        return value == null ? fallback : value;
    }

    public static Properties getProperties() {
        if (Meta.isOnClassPath(Vm.callerClass())) {
            Vm.changeSetting();
        }
        Vm.ensureInitialized(SystemProperties.class);
        return props;
    }

    public static void setProperties(Properties replacement) {
        Vm.changeSetting();
        Vm.ensureInitialized(SystemProperties.class);
        props = replacement != null ? replacement : SystemProperties.defaults();
    }

    public static String setProperty(String key, String value) {
        checkKey(key);
        Vm.changeSetting();
        return (String) getProperties().setProperty(key, value);
    }

    public static String clearProperty(String key) {
        checkKey(key);
        Vm.changeSetting();
        return (String) getProperties().remove(key);
    }

    public static Map<String, String> getenv() {
        return Environment.VARIABLES;
    }

    public static String getenv(String name) {
        return Environment.VARIABLES.get(Objects.requireNonNull(name));
    }

    public static java.io.Console console() {
        return null;
    }
}
