/** Three philosophers take the lower-numbered fork first. The "broken" ones all take the left. */
public class Philosophers {
    static final class Fork {}

    private static void eat(Fork first, Fork second) {
        synchronized (first) {
            synchronized (second) {
                // Eating needs both forks.
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Fork[] forks = {new Fork(), new Fork(), new Fork()};
        Thread[] philosophers = new Thread[forks.length];
        for (int seat = 0; seat < forks.length; seat++) {
            int next = (seat + 1) % forks.length;
            boolean leftFirst = Threads.isBroken(args) || seat < next;
            Fork first = forks[leftFirst ? seat : next];
            Fork second = forks[leftFirst ? next : seat];
            philosophers[seat] = Threads.named("philosopher-" + seat, () -> eat(first, second));
        }
        Threads.runAll(philosophers);
    }
}
