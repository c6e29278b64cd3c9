package overlay.com.sun.tools.attach;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import interleaf.vm.OwnMachine;
import interleaf.vm.Vm;

public class VirtualMachine_ {
    public static VirtualMachine attach(String process) throws AttachNotSupportedException {
        if (!process.equals(Long.toString(ProcessHandle.current().pid()))) {
            throw new AttachNotSupportedException("there is no process " + process);
        }
        return Vm.allocate(OwnMachine.class);
    }
}
