package overlay.java.util.concurrent;

import interleaf.vm.Vm;
import overlay.Added;
import overlay.Model;

/** A pool's worker looks at its queue and then takes from it. Another consumer can come in between. */
public class LinkedBlockingQueue_ {
    @Model @Added Object pool$;

    @Model private native Object dequeue$original();

    @Model private Object dequeue() {
        if (pool$ != null) {
            Vm.takeFromPoolsQueue();
        }
        return dequeue$original();
    }

    @Model @Added void serve$(Object pool) {
        if (pool$ == null) {
            pool$ = pool;
        } else if (pool$ != pool) {
            Vm.interleavePools();
        }
    }
}
