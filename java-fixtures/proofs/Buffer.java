/** A bounded buffer of any capacity. */
public class Buffer<T> {
    private final Object[] items;
    private int head;
    private int count;

    public Buffer(int capacity) {
        items = new Object[capacity];
    }

    public synchronized void put(T item) throws InterruptedException {
        while (count == items.length) {
            wait();
        }
        items[(head + count) % items.length] = item;
        count++;
        notifyAll();
    }

    @SuppressWarnings("unchecked")
    public synchronized T take() throws InterruptedException {
        while (count == 0) {
            wait();
        }
        T item = (T) items[head];
        head = (head + 1) % items.length;
        count--;
        notifyAll();
        return item;
    }
}
