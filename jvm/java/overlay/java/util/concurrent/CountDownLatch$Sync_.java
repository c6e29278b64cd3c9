package overlay.java.util.concurrent;

import interleaf.vm.Vm;
import overlay.Model;

@Model
class CountDownLatch$Sync_ {
    native int getCount();

    private native boolean tryReleaseShared$original(int releases);

    protected boolean tryReleaseShared(int releases) {
        if (getCount() == 0) {
            Vm.noteSpareCount();
        }
        return tryReleaseShared$original(releases);
    }
}
