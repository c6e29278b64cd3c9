import static org.openjdk.jcstress.annotations.Expect.*;

import java.util.concurrent.Executors;
import org.openjdk.jcstress.annotations.*;

/** Tests in the form of jcstress. */
public class Stressed {
    @Result
    public static class Pair {
        public int a, b;

        @Override
        public String toString() {
            return a + ", " + b;
        }
    }

    @Outcome(id = {"0, 1", "1, 0", "1, 1"}, expect = ACCEPTABLE, desc = "They take turns.")
    @Outcome(id = "0, 0", expect = FORBIDDEN, desc = "Both miss the other.")
    public static class Crossed {}

    /** Any edge from one actor to the other would hide "0, 0". */
    @JCStressTest @JCStressMeta(Crossed.class) @State
    public static class CrossedPlain {
        int x, y;

        @Actor public void left(Pair r) { x = 1; r.a = y; }
        @Actor public void right(Pair r) { y = 1; r.b = x; }
    }

    @JCStressTest @State
    public static class CrossedVolatile extends Crossed {
        volatile int x, y;

        @Actor public void left(Pair r) { x = 1; r.a = y; }
        @Actor public void right(Pair r) { y = 1; r.b = x; }
    }

    @State
    public static class Counter {
        int count = 10;
    }

    @JCStressTest
    @Outcome(expect = ACCEPTABLE, desc = "default")
    @Outcome(id = "1\\d, 0", expect = ACCEPTABLE_INTERESTING, desc = "pattern")
    @Outcome(id = "12, 0", expect = ACCEPTABLE, desc = "exact")
    public static class Graded {
        @Actor void add(Counter counter) { counter.count++; }
        @Actor long addToo(Counter counter) { return counter.count++; }
        @Actor void reset(Counter counter) { if (counter.count == 12) counter.count = 0; }
        @Arbiter void read(Pair r, Counter counter) { r.a = counter.count; }
    }

    /** "1, 0" is found first, and "0, 1" needs a stale read. */
    @JCStressTest @State
    @Outcome(id = {"0, 0", "1, 1"}, expect = ACCEPTABLE)
    public static class Unlisted {
        int data, flag;

        @Actor public void writer() { data = 1; flag = 1; }
        @Actor public void reader(Pair r) { r.b = flag; r.a = data; }
    }

    @JCStressTest @State
    @Outcome(expect = ACCEPTABLE)
    public static class Throws {
        volatile int[] cells;

        @Actor public void writer() { cells = new int[] {7}; }
        @Actor public void reader(Pair r) { r.a = cells[0]; }
    }

    @JCStressTest @State
    @Outcome(expect = ACCEPTABLE)
    public static class LeavesAPool {
        @Actor public void alone(Pair r) throws Exception { r.a = Executors.newFixedThreadPool(1).submit(() -> 3).get(); }
    }

    @Outcome(id = "TERMINATED", expect = ACCEPTABLE)
    @Outcome(id = "STALE", expect = FORBIDDEN, desc = "It never stops.")
    public static class Stops {}

    @JCStressTest(Mode.Termination) @State
    public static class SpinsPlain extends Stops {
        boolean stop;

        @Actor public void spin() { while (!stop) {} }
        @Signal public void signal() { stop = true; }
    }

    @JCStressTest(Mode.Termination) @State
    public static class SpinsVolatile extends Stops {
        volatile boolean stop;

        @Actor public void spin() throws InterruptedException { while (!stop) Thread.sleep(1); }
        @Signal public void signal() { stop = true; }
    }

    @JCStressTest(Mode.Termination) @State
    public static class MissesNotify extends Stops {
        @Actor public synchronized void await() throws InterruptedException { wait(); }
        @Signal public synchronized void signal() { notify(); }
    }

    @JCStressTest(Mode.Termination)
    public static class Interrupted extends Stops {
        @Actor public void sleep() throws InterruptedException { Thread.sleep(3_600_000); }
        @Signal public void signal(Thread actor) { actor.interrupt(); }
    }

    @JCStressTest @State
    public static class NoActor {}

    @JCStressTest @State
    public static class NoResult {
        @Actor public void act() {}
    }

    @JCStressTest(Mode.Termination)
    public static class NoSignal {
        @Actor public void act() {}
    }

    @JCStressTest @State
    public static class OddParameter {
        @Actor public void act(Pair r, int count) {}
    }

    @JCStressTest @State
    public class Inner {
        @Actor public void act(Pair r) {}
    }
}
