/** Peterson's mutual exclusion. The "broken" version gives way before it raises its flag. */
public class Peterson {
    static final class Flag {
        volatile boolean raised;
    }

    private static final Flag[] FLAGS = {new Flag(), new Flag()};
    private static volatile int turn;
    private static int inside;

    private static void enterAndLeave(int me, boolean broken) {
        int other = 1 - me;
        if (broken) {
            turn = other;
            FLAGS[me].raised = true;
        } else {
            FLAGS[me].raised = true;
            turn = other;
        }
        while (FLAGS[other].raised && turn == other) {
            // Spin.
        }
        inside++;
        assert inside == 1 : "both threads are in the critical section";
        inside--;
        FLAGS[me].raised = false;
    }

    public static void main(String[] args) throws InterruptedException {
        boolean broken = Threads.isBroken(args);
        Threads.runAll(
                Threads.named("zero", () -> enterAndLeave(0, broken)),
                Threads.named("one", () -> enterAndLeave(1, broken)));
    }
}
