package overlay.java.util.concurrent;

import interleaf.vm.Waits;
import java.util.concurrent.RunnableScheduledFuture;
import overlay.Added;

public class ScheduledThreadPoolExecutor_ {
    private native void delayedExecute$original(RunnableScheduledFuture<?> task);

    private void delayedExecute(RunnableScheduledFuture<?> task) {
        Waits.mayLag();
        delayedExecute$original(task);
    }
}

class ScheduledThreadPoolExecutor$ScheduledFutureTask_ {
    /** The machine sets this if its deadline goes on falling once it has passed. */
    @Added private boolean keepsDelay$;
}
