/** Two producers and two consumers share one slot. The "broken" buffer wakes a single waiter. */
public class BoundedBuffer {
    private final int[] items = new int[1];
    private final boolean broken;
    private int count;

    BoundedBuffer(boolean broken) {
        this.broken = broken;
    }

    synchronized void put(int item) throws InterruptedException {
        while (count == items.length) {
            wait();
        }
        items[count++] = item;
        wake();
    }

    synchronized int take() throws InterruptedException {
        while (count == 0) {
            wait();
        }
        wake();
        return items[--count];
    }

    private void wake() {
        if (broken) {
            notify(); // A producer may wake the other producer, and then nobody wakes a consumer.
        } else {
            notifyAll();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        BoundedBuffer buffer = new BoundedBuffer(Threads.isBroken(args));
        int[] taken = new int[2];
        Threads.runAll(
                Threads.named("producer-1", () -> buffer.put(1)),
                Threads.named("producer-2", () -> buffer.put(2)),
                Threads.named("consumer-1", () -> taken[0] = buffer.take()),
                Threads.named("consumer-2", () -> taken[1] = buffer.take()));
        assert taken[0] + taken[1] == 3 : "took " + taken[0] + " and " + taken[1];
    }
}
