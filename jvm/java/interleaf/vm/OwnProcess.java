package interleaf.vm;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** The process that the checked program runs in. It has no parent and no children. */
public final class OwnProcess {
    public static final int ID = 1;
    /** Where the virtual clock begins. */
    public static final long START_MILLIS = 1_577_836_800_000L;
    public static final ProcessHandle HANDLE = new Handle();

    private OwnProcess() {}

    private static final class Handle implements ProcessHandle {
        @Override public long pid() { return ID; }
        @Override public Optional<ProcessHandle> parent() { return Optional.empty(); }
        @Override public Stream<ProcessHandle> children() { return Stream.empty(); }
        @Override public Stream<ProcessHandle> descendants() { return Stream.empty(); }
        @Override public boolean supportsNormalTermination() { return true; }
        @Override public boolean isAlive() { return true; }
        @Override public int compareTo(ProcessHandle other) { return Long.compare(ID, other.pid()); }
        @Override public String toString() { return Integer.toString(ID); }
        @Override public boolean destroy() { throw new IllegalStateException("destroy of current process not allowed"); }
        @Override public boolean destroyForcibly() { return destroy(); }
        @Override public CompletableFuture<ProcessHandle> onExit() { throw new IllegalStateException("onExit for current process not allowed"); }
        @Override public Info info() { throw Host.unsupported("ProcessHandle.info is not supported. Leave it out of the check."); }
    }
}
