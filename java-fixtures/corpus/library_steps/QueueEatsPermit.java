// expect: deadlock
// java: 11
// A put that has to wait for the queue's lock can use up the thread's permit.

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

public class QueueEatsPermit {
    public static void main(String[] args) throws InterruptedException {
        LinkedBlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Thread parker = new Thread(() -> {
            LockSupport.unpark(Thread.currentThread());
            queue.add(1);
            LockSupport.park();
        });
        parker.start();
        queue.add(2);
        parker.join();
    }
}
