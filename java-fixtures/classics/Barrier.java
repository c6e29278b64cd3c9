/** Two threads meet twice. The "broken" barrier waits on a count that the last arrival resets. */
public class Barrier {
    private static final int PARTIES = 2;
    private static final int ROUNDS = 2;

    private final boolean broken;
    private int arrived;
    private int generation;

    Barrier(boolean broken) {
        this.broken = broken;
    }

    synchronized void await() throws InterruptedException {
        int mine = generation;
        if (++arrived == PARTIES) {
            arrived = 0;
            generation++;
            notifyAll();
        }
        // A fast thread can arrive again, and raise the count, before a slow one has woken.
        while (broken ? arrived > 0 : generation == mine) {
            wait();
        }
        assert generation > mine : "passed the barrier early";
    }

    private void meet() throws InterruptedException {
        for (int round = 0; round < ROUNDS; round++) {
            await();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Barrier barrier = new Barrier(Threads.isBroken(args));
        Threads.runAll(Threads.named("left", barrier::meet), Threads.named("right", barrier::meet));
    }
}
