import java.util.concurrent.ThreadLocalRandom;

/**
 * Holds a thread up at random between a program's statements. It sleeps by yielding, since `sleep` and `parkNanos`
 * would take the interrupt or the permit that the program is testing.
 */
final class Delays implements Runnable {
    /** Some runs must outlast the programs' timeouts of a millisecond, and others must let calls overlap. */
    private final int longestNanos = 1_000 << ThreadLocalRandom.current().nextInt(4, 13);

    @Override
    public void run() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        switch (random.nextInt(4)) {
            case 0:
                break;
            case 1:
                Thread.yield();
                break;
            case 2:
                pass(random.nextInt(20_000), Thread::onSpinWait);
                break;
            default:
                pass(random.nextInt(longestNanos), Thread::yield);
        }
    }

    private static void pass(long nanos, Runnable idle) {
        for (long began = System.nanoTime(); System.nanoTime() - began < nanos; ) {
            idle.run();
        }
    }
}
