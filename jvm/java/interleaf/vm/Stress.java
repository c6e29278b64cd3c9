package interleaf.vm;

import java.util.regex.Pattern;

/**
 * Runs a jcstress test once. Generated code makes its objects, and calls its methods.
 *
 * <p>An actor's thread writes nothing here that another actor reads, so only the test can order the actors.
 */
final class Stress implements Runnable {
    /** The receiver and the arguments of the test's methods. */
    static Object test, state, result;
    static Thread actorThread;

    /** What the machine reads when the program has ended. It is null if a method of the test has failed. */
    private static String outcome;
    /** The first id that fits the outcome, or -1. */
    private static int match;

    private final Runnable method;
    private final boolean catches;
    private boolean hasEnded, hasThrown;

    private Stress(Object method, boolean catches) {
        this.method = (Runnable) method;
        this.catches = catches;
    }

    @Override
    public void run() {
        if (catches) {
            try {
                method.run();
            } catch (Exception thrown) {
                hasThrown = true;
            }
        } else {
            method.run();
        }
        hasEnded = true;
    }

    static void runContinuous(Object[] ids, Object[] names, Object[] methods, Runnable arbiter)
            throws InterruptedException {
        Stress[] actors = new Stress[methods.length];
        Thread[] threads = new Thread[methods.length];
        for (int i = 0; i < threads.length; i++) {
            actors[i] = new Stress(methods[i], false);
            threads[i] = new Thread(actors[i], (String) names[i]);
        }
        for (Thread thread : threads) {
            thread.start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        for (Stress actor : actors) {
            if (!actor.hasEnded) {
                return;
            }
        }
        if (arbiter != null) {
            arbiter.run();
        }
        end(result.toString(), ids);
    }

    /** The timeout is a long one, which fires only if the actor is blocked or can only cycle. */
    static void runTermination(Object[] ids, Object[] names, Object[] methods, Runnable signalMethod, long nanos) {
        Stress actor = new Stress(methods[0], true), signal = new Stress(signalMethod, true);
        actorThread = new Thread(actor, (String) names[0]);
        actorThread.start();
        signal.run();
        if (Vm.join(actorThread, false, nanos) == Vm.TIMED_OUT) {
            end("STALE", ids);
        } else if (actor.hasEnded) {
            end(actor.hasThrown || signal.hasThrown ? "ERROR" : "TERMINATED", ids);
        }
    }

    private static void end(String reached, Object[] ids) {
        match = find(reached, ids);
        outcome = reached;
        // As jcstress does, it waits for no thread that the test has left behind.
        Vm.halt();
    }

    /** An id that is the very outcome comes before any pattern, and an empty id after all. */
    private static int find(String reached, Object[] ids) {
        for (int i = 0; i < ids.length; i++) {
            if (!reached.isEmpty() && reached.equals(ids[i])) {
                return i;
            }
        }
        int fallback = -1;
        for (int i = 0; i < ids.length; i++) {
            String id = (String) ids[i];
            if (id.isEmpty()) {
                fallback = i;
            } else if (isPattern(id) && Pattern.matches(id, reached)) {
                return i;
            }
        }
        return fallback;
    }

    /** Any other id fits only itself, and compiling it in each final state would take longer than the search. */
    private static boolean isPattern(String id) {
        for (int i = 0; i < id.length(); i++) {
            if ("\\^$.|?*+()[]{}".indexOf(id.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }
}
