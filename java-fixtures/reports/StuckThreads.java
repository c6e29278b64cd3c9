import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Main gets stuck on the synchroniser that the argument names. */
public class StuckThreads {
    static final BlockingQueue<String> orders = new ArrayBlockingQueue<>(1);
    static final ReadWriteLock index = new ReentrantReadWriteLock();
    static final Semaphore seats = new Semaphore(0);
    static final CyclicBarrier round = new CyclicBarrier(2);
    static final CountDownLatch gate = new CountDownLatch(2);
    static final CompletableFuture<String> reply = new CompletableFuture<>();
    static final Lock mutex = new ReentrantLock();
    static final Condition ready = mutex.newCondition();

    public static void main(String[] args) throws Exception {
        Thread holder = new Thread(() -> {
            mutex.lock();
            index.readLock().lock();
        }, "holder");
        if (args[0].endsWith("lock")) {
            holder.start();
            holder.join();
        }
        switch (args[0]) {
            case "lock": mutex.lock(); break;
            case "write-lock": index.writeLock().lock(); break;
            case "condition": mutex.lock(); ready.await(); break;
            case "queue": orders.take(); break;
            case "semaphore": seats.acquire(); break;
            case "barrier": round.await(); break;
            case "latch": gate.await(); break;
            case "future": reply.get(); break;
            default: LockSupport.park();
        }
    }
}
