package overlay.java.util.concurrent;

import interleaf.vm.Waits;
import java.util.concurrent.RunnableScheduledFuture;

public class ScheduledThreadPoolExecutor_ {
    private native void delayedExecute$original(RunnableScheduledFuture<?> task);

    private void delayedExecute(RunnableScheduledFuture<?> task) {
        Waits.mayLag();
        delayedExecute$original(task);
    }
}
