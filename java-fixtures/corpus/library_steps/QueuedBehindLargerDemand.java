// expect: deadlock
// java: 11
// Main fails to get the permit, and only joins the queue once it is free and a daemon wants two.
import java.util.concurrent.Semaphore;

public class QueuedBehindLargerDemand {
    public static void main(String[] args) {
        Semaphore permits = new Semaphore(0);
        Thread greedy = new Thread(() -> {
            permits.release();
            permits.acquireUninterruptibly(2);
        });
        greedy.setDaemon(true);
        greedy.start();
        permits.acquireUninterruptibly();
    }
}
