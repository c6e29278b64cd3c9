package overlay.java.lang;

import interleaf.vm.Console;
import interleaf.vm.Vm;
import java.io.PrintStream;

public class System_ {
    public static PrintStream out;
    public static PrintStream err;
    private static String lineSeparator;

    private static native void setJavaLangAccess();

    /** The little of initPhase1 that every program needs. */
    public static void boot() {
        setJavaLangAccess();
        lineSeparator = "\n";
        out = Vm.allocate(Console.class);
        err = Vm.allocate(Console.class);
    }

    private static void setOut0(PrintStream stream) {
        out = stream;
    }

    private static void setErr0(PrintStream stream) {
        err = stream;
    }
}
