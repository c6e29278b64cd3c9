import java.lang.management.ManagementFactory;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One execution of a program, in a thread group of its own. `explore.rs` words what it finds in the same way. */
@SuppressWarnings("deprecation")
final class Run {
    /** A run seems stuck once all its threads have waited this long. */
    private static final long IDLE_NANOS = 30_000_000;

    /** Or else after this long, since a thread that waits for a class's initialiser counts as runnable. */
    private static final long BUSY_NANOS = 500_000_000;

    final String program;
    private final Class<?> main;
    private final Threads threads;

    /** Knows only the program's name, since some JDKs keep every group for good. */
    private static final class Threads extends ThreadGroup {
        Threads(String program) {
            super(program);
        }

        Stream<Thread> all() {
            Thread[] all = new Thread[32];
            return Arrays.stream(all, 0, enumerate(all));
        }

        boolean areAllDaemons() {
            return all().allMatch(Thread::isDaemon);
        }

        /** A worker of the common pool may be in the group of the run that first needed it. */
        @Override
        public void uncaughtException(Thread thread, Throwable failure) {
            if (thread instanceof ForkJoinWorkerThread
                    && ((ForkJoinWorkerThread) thread).getPool() == ForkJoinPool.commonPool()) {
                super.uncaughtException(thread, failure);
            } else {
                noteFailure(failure);
            }
        }

        /** A daemon's failure after the end would not happen in a JVM of the program's own. */
        void noteFailure(Throwable failure) {
            if (!areAllDaemons()) {
                Runner.print(getName(), "violation", describe(failure));
            }
        }

        private String describe(Throwable failure) {
            String place = Arrays.stream(failure.getStackTrace())
                    .filter(at -> (getName() + ".java").equals(at.getFileName()))
                    .map(at -> String.format(" at %s.%s(%s:%s)",
                            at.getClassName(), at.getMethodName(), at.getFileName(), at.getLineNumber()))
                    .findFirst()
                    .orElse("");
            Throwable cause = failure.getCause();
            return failure.getClass().getName() + place + (cause == null ? "" : " from " + describe(cause));
        }
    }

    Run(String program, Class<?> main) {
        this.program = program;
        this.main = main;
        threads = new Threads(program);
    }

    void start() throws ReflectiveOperationException {
        Method entry = main.getMethod("main", String[].class);
        new Thread(threads, () -> enter(entry), "main").start();
    }

    private void enter(Method entry) {
        try {
            for (Field delayer : fields("delayer")) {
                delayer.set(null, new Delays());
            }
            entry.invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException wrapper) {
            noteFailure(wrapper.getCause());
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }

    void noteFailure(Throwable failure) {
        threads.noteFailure(failure);
    }

    /** Gives up once the run seems stuck. It does not `join`, since programs lock their threads' monitors. */
    void awaitEnd() {
        long began = System.nanoTime(), lastBusy = began;
        while (!hasEnded() && System.nanoTime() - lastBusy < IDLE_NANOS && lastBusy - began < BUSY_NANOS) {
            LockSupport.parkNanos(100_000);
            if (isBusy()) {
                lastBusy = System.nanoTime();
            }
        }
    }

    boolean isBusy() {
        return threads.all().anyMatch(thread -> thread.getState() == Thread.State.RUNNABLE)
                || !ForkJoinPool.commonPool().isQuiescent();
    }

    /** One look could miss both a thread that starts another and ends, and that other. */
    boolean hasEnded() {
        return threads.areAllDaemons() && threads.areAllDaemons();
    }

    void reportEnd() throws IllegalAccessException {
        Runner.print(program, "outcome", results() + "ended");
        // `shutdownNow` would cancel what a worker may be joining, and that worker would spin for good.
        for (Field field : fields("")) {
            if (field.get(null) instanceof ExecutorService) {
                ((ExecutorService) field.get(null)).shutdown();
            }
        }
    }

    /** A run that spins is in no final state, and so has no outcome. */
    void reportStuck() throws IllegalAccessException, InterruptedException {
        if (spins()) {
            Runner.print(program, "spins", results());
            return;
        }
        Runner.print(program, "outcome", results() + "stuck");
        Runner.print(program, "violation", "deadlock");
    }

    private boolean spins() throws InterruptedException {
        if (threads.all().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE)) {
            return false;
        }
        long before = processorNanos();
        Thread.sleep(200);
        return processorNanos() - before > 5_000_000;
    }

    private long processorNanos() {
        return threads.all().mapToLong(Thread::getId).map(ManagementFactory.getThreadMXBean()::getThreadCpuTime).sum();
    }

    private String results() throws IllegalAccessException {
        SortedSet<String> results = new TreeSet<>();
        for (Field field : fields("result")) {
            results.add(field.getName() + "=" + field.getInt(null) + " ");
        }
        return String.join("", results);
    }

    private List<Field> fields(String prefix) {
        List<Field> fields = new ArrayList<>(Arrays.asList(main.getDeclaredFields()));
        fields.removeIf(field -> !field.getName().startsWith(prefix));
        fields.forEach(field -> field.setAccessible(true));
        return fields;
    }
}
