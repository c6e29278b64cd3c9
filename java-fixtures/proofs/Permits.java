/** A counting semaphore. */
public class Permits {
    private final Object lock = new Object();
    private int permits;

    public Permits(int initial) {
        permits = initial;
    }

    public void acquire(int wanted) throws InterruptedException {
        if (wanted < 0) {
            throw new IllegalArgumentException();
        }
        synchronized (lock) {
            while (permits < wanted) {
                lock.wait();
            }
            permits -= wanted;
        }
    }

    public void release() {
        synchronized (lock) {
            permits++;
            lock.notifyAll();
        }
    }
}
