package interleaf.vm;

/** Turns a backtrace into stack trace elements. */
public final class Traces {
    private Traces() {}

    public static StackTraceElement[] of(Object backtrace) {
        int[] pcs = backtrace == null ? new int[0] : (int[]) backtrace;
        StackTraceElement[] elements = new StackTraceElement[pcs.length];
        for (int i = 0; i < pcs.length; i++) {
            elements[i] = Vm.traceFrame(pcs[i]);
        }
        return elements;
    }

    static StackTraceElement element(String type, String method, String file, int line) {
        return new StackTraceElement(type, method, file, line);
    }
}
