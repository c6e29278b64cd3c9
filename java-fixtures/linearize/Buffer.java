/** A bounded buffer, as a monitor. */
public class Buffer {
    private final int[] items;
    private int head;
    private int count;

    public Buffer(int capacity) {
        items = new int[capacity];
    }

    public synchronized void put(int item) throws InterruptedException {
        while (count == items.length) {
            wait();
        }
        items[(head + count++) % items.length] = item;
        notifyAll();
    }

    public synchronized int take() throws InterruptedException {
        while (count == 0) {
            wait();
        }
        int item = items[head];
        head = (head + 1) % items.length;
        count--;
        notifyAll();
        return item;
    }
}
