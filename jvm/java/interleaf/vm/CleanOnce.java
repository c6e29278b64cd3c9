package interleaf.vm;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicReference;

public final class CleanOnce extends AtomicReference<Runnable> implements Cleaner.Cleanable {
    public CleanOnce(Runnable action) {
        super(action);
    }

    @Override
    public void clean() {
        Runnable action = getAndSet(null);
        if (action != null) {
            action.run();
        }
    }
}
