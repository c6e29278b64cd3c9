import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A bounded buffer with a lock, two conditions and two indices. */
public class RingBuffer {
    private final Lock lock = new ReentrantLock();
    private final Condition notFull = lock.newCondition();
    private final Condition notEmpty = lock.newCondition();
    private final int capacity;
    private final long[] items;
    private int head;
    private int tail;
    private int count;

    public RingBuffer(int capacity) {
        if (capacity <= 0) {
            throw new IllegalArgumentException("capacity " + capacity);
        }
        this.capacity = capacity;
        items = new long[capacity];
    }

    private int after(int index) {
        return (index + 1) % capacity;
    }

    public void put(long item) throws InterruptedException {
        lock.lock();
        try {
            while (count == capacity) {
                notFull.await();
            }
            items[tail] = item;
            tail = after(tail);
            count++;
            notEmpty.signal();
        } finally {
            lock.unlock();
        }
    }

    public long take() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (count == 0) {
                notEmpty.await();
            }
            long item = items[head];
            head = after(head);
            count--;
            notFull.signal();
            return item;
        } finally {
            lock.unlock();
        }
    }
}
