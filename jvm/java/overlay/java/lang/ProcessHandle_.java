package overlay.java.lang;

import interleaf.vm.OwnProcess;

public interface ProcessHandle_ {
    static ProcessHandle current() {
        return OwnProcess.HANDLE;
    }
}
