// expect: ok
// java: 11
// Whoever gets the monitor that wait() gave up sees the waiter as WAITING. An ended thread has no group.

public class WaitingOnceUnlocked {
    static boolean hasBegun;

    public static void main(String[] args) throws InterruptedException {
        Object monitor = new Object();
        Thread waiter = new Thread(() -> {
            synchronized (monitor) {
                hasBegun = true;
                try {
                    monitor.wait();
                } catch (InterruptedException expected) {
                    return;
                }
            }
        });
        waiter.start();
        synchronized (monitor) {
            assert !hasBegun || waiter.getState() == Thread.State.WAITING;
        }
        waiter.interrupt();
        waiter.join();
        assert waiter.getThreadGroup() == null;
    }
}
