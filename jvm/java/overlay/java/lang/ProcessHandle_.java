package overlay.java.lang;

import interleaf.vm.Unmanaged;

public interface ProcessHandle_ {
    static ProcessHandle current() {
        return Unmanaged.as(ProcessHandle.class);
    }
}
