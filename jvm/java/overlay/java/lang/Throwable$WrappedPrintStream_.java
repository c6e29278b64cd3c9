package overlay.java.lang;

import interleaf.vm.Console;
import java.io.PrintStream;
import overlay.Only;

@Only(from = 20, to = 23)
class Throwable$WrappedPrintStream_ {
    private final PrintStream printStream = null;

    private native Object lock$original();

    Object lock() {
        return printStream instanceof Console ? ((Console) printStream).lock : lock$original();
    }
}
