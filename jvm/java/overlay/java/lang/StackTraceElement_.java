package overlay.java.lang;

import interleaf.vm.Traces;

public class StackTraceElement_ {
    /** Up to JDK 17. */
    static StackTraceElement[] of(Throwable exception, int depth) {
        return Traces.of(((Throwable_) (Object) exception).backtrace);
    }

    static StackTraceElement[] of(Object backtrace, int depth) {
        return Traces.of(backtrace);
    }
}
