package interleaf.vm;

import java.util.concurrent.Callable;

/** The library calls a task through these, which are part of none of its actions. */
public final class Tasks {
    private Tasks() {}

    public static void run(Runnable task) {
        task.run();
    }

    public static Object call(Callable<?> task) throws Exception {
        return task.call();
    }
}
