import java.util.*;
import java.util.concurrent.*;

/**
 * Runs each generated program many times on this JVM, and prints each distinct outcome and violation as a line
 * of the form `class kind text`. The arguments are the number of runs, and the classes. It may end early, after
 * any program.
 */
public final class Runner {
    /** A run that seems stuck is set aside. It counts as stuck only after this long, so a busy host does no harm. */
    private static final long GRACE_NANOS = 2_000_000_000;

    /** How long daemons may take to finish what a run has left them. */
    private static final long DRAIN_NANOS = 200_000_000;

    /** The threads of a stuck run stay for good, so a program gets no more runs after this many. */
    private static final int MAX_STUCK = 3;

    private static final Set<String> printed = new HashSet<>();
    private static final List<Run> setAside = new ArrayList<>();
    private static long lastSetAside;
    private static volatile Run current;

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> current.noteFailure(failure));
        for (String program : Arrays.asList(args).subList(1, args.length)) {
            if (!runMany(program, Integer.parseInt(args[0]))) {
                break;
            }
        }
        while (!settle().isEmpty() && System.nanoTime() - lastSetAside < GRACE_NANOS) {
            Thread.sleep(10);
        }
        for (Run run : setAside) {
            run.reportStuck();
        }
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    /** False if a run has spoilt this JVM for further ones. */
    private static boolean runMany(String program, int runs) throws Exception {
        Classes classes = new Classes(program);
        for (int i = 0; i < runs && stuckRuns(program) < MAX_STUCK; i++) {
            Run run = current = new Run(program, classes.loadAfresh());
            run.start();
            run.awaitEnd();
            setAside.add(run);
            lastSetAside = run.hasEnded() ? lastSetAside : System.nanoTime();
            settle();
            if (!leavesNoTrace(run)) {
                return false;
            }
        }
        return true;
    }

    private static long stuckRuns(String program) {
        return setAside.stream().filter(run -> run.program.equals(program)).count();
    }

    /** Reports the runs that have ended, and gives the others. */
    private static List<Run> settle() throws Exception {
        for (Run run : new ArrayList<>(setAside)) {
            if (run.hasEnded()) {
                run.reportEnd();
                setAside.remove(run);
            }
        }
        return setAside;
    }

    /** Its threads must come to rest, and leave the common pool, which all runs share, free and with no spare worker. */
    private static boolean leavesNoTrace(Run run) {
        for (long began = System.nanoTime(); run.isBusy(); Thread.yield()) {
            if (System.nanoTime() - began > DRAIN_NANOS) {
                return false;
            }
        }
        return ForkJoinPool.commonPool().getPoolSize() <= ForkJoinPool.getCommonPoolParallelism();
    }

    static synchronized void print(String program, String kind, String text) {
        String line = program + " " + kind + " " + text;
        if (printed.add(line)) {
            System.out.println(line);
        }
    }
}
