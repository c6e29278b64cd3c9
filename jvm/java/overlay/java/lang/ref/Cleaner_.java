package overlay.java.lang.ref;

import interleaf.vm.CleanOnce;
import interleaf.vm.Vm;
import java.lang.ref.Cleaner;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;

/** Nothing is found unreachable, so only an explicit `clean` runs an action. */
public class Cleaner_ {
    static {}

    public static Cleaner create() {
        return Vm.allocate(Cleaner.class);
    }

    public static Cleaner create(ThreadFactory factory) {
        return create();
    }

    public Cleaner.Cleanable register(Object object, Runnable action) {
        Objects.requireNonNull(object, "obj");
        Vm.mayCollect();
        return new CleanOnce(Objects.requireNonNull(action, "action"));
    }
}
