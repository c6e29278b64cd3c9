package interleaf.vm;

import overlay.java.lang.System_;
import overlay.java.lang.ThreadGroup_;
import overlay.java.lang.Thread_;

/** The code at the bottom of each thread's stack, and the calls that the machine makes on a thread's behalf. */
public final class Lifecycle {
    /** A failure's report has this many of its causes. */
    private static final int MAX_CAUSES = 16;

    private Lifecycle() {}

    static void runMain() {
        Vm.ensureInitialized(String.class);
        System_.boot();
        Vm.attachMain(Vm.allocate(Thread.class), ThreadGroup_.mainGroup(), new String("main"));
        Vm.booted();
        try {
            Vm.callEntry();
        } catch (Throwable failure) {
            uncaught(failure);
        }
        end();
    }

    static void runThread() {
        try {
            Vm.model().run();
        } catch (Throwable failure) {
            uncaught(failure);
        }
        end();
    }

    static void runQuery() {
        try {
            Vm.answer(Vm.callQueried());
        } catch (Throwable thrown) {
            Vm.refuse(thrown);
        }
    }

    private static void end() {
        ((Thread_) (Object) Vm.self()).leave();
        Vm.endThread();
    }

    static void uncaught(Throwable failure) {
        Thread thread = Thread.currentThread();
        try {
            handOver(thread.getUncaughtExceptionHandler(), thread, failure);
        } catch (Throwable again) {
            report(again);
        }
    }

    /** Also stands for the call by which a fork/join pool passes on the failure of a task that has no future. */
    static void handOver(Thread.UncaughtExceptionHandler handler, Thread thread, Throwable failure) {
        boolean isOwn = handler != null && handler.getClass() != ThreadGroup.class;
        Thread.UncaughtExceptionHandler chosen = isOwn ? handler : Thread.getDefaultUncaughtExceptionHandler();
        if (chosen == null || !Vm.passesToHandler()) {
            report(failure);
        }
        if (chosen != null) {
            chosen.uncaughtException(thread, failure);
        }
    }

    public static void report(Throwable failure) {
        Vm.leaveSetup();
        Throwable[] chain = new Throwable[MAX_CAUSES];
        String[] texts = new String[MAX_CAUSES];
        for (int i = 0; i < MAX_CAUSES && failure != null; i++) {
            chain[i] = failure;
            try {
                texts[i] = failure.toString();
                failure = failure.getCause();
            } catch (Throwable broken) {
                texts[i] = chain[i].getClass().getName();
                failure = null;
            }
        }
        Vm.fail(chain, texts);
    }

    static void initialize(Class<?> type) {
        if (!Vm.beginInitializing(type)) {
            return;
        }
        try {
            for (Class<?> supertype : Vm.initializedBefore(type)) {
                initialize(supertype);
            }
            Vm.runInitializer(type);
        } catch (Throwable failure) {
            Vm.endInitializing(type, failure);
            throw failure instanceof Error ? (Error) failure : new ExceptionInInitializerError(failure);
        }
        Vm.endInitializing(type, null);
    }

    static void toss(Throwable exception) throws Throwable {
        throw exception;
    }
}
