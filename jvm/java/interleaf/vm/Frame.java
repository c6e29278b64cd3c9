package interleaf.vm;

import java.lang.invoke.MethodType;
import overlay.java.lang.Throwable_;

/** A frame as a `StackWalker` gives it. */
public final class Frame implements StackWalker.StackFrame {
    private final int pc;
    private final boolean retainsClass;

    public Frame(int pc, boolean retainsClass) {
        this.pc = pc;
        this.retainsClass = retainsClass;
    }

    /** The program counters of the running thread, top first. */
    public static int[] callers() {
        return (int[]) ((Throwable_) (Object) new Throwable()).backtrace;
    }

    @Override
    public Class<?> getDeclaringClass() {
        if (!retainsClass) {
            throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
        }
        return Meta.frameClass(pc);
    }

    @Override
    public MethodType getMethodType() {
        return MethodType.fromMethodDescriptorString(getDescriptor(), getDeclaringClass().getClassLoader());
    }

    @Override public String getClassName() { return Meta.frameClass(pc).getName(); }
    @Override public String getMethodName() { return toStackTraceElement().getMethodName(); }
    @Override public String getDescriptor() { return Meta.frameDescriptor(pc); }
    @Override public int getByteCodeIndex() { return Meta.frameOffset(pc); }
    @Override public String getFileName() { return toStackTraceElement().getFileName(); }
    @Override public int getLineNumber() { return toStackTraceElement().getLineNumber(); }
    @Override public boolean isNativeMethod() { return false; }
    @Override public StackTraceElement toStackTraceElement() { return Vm.traceFrame(pc); }
    @Override public String toString() { return toStackTraceElement().toString(); }
}
