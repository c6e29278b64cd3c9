// Two threads move money under a lock. The total is right outside the lock, and 10 short inside it.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

public class Bank {
    static final class Vault {
        int left = 50;
        int right = 50;
    }

    static final Vault vault = new Vault();
    static final ReentrantLock lock = new ReentrantLock();
    static final AtomicInteger transfers = new AtomicInteger();
    static final List<String> log = new ArrayList<>();

    static int total() {
        lock.lock();
        try {
            return vault.left + vault.right;
        } finally {
            lock.unlock();
        }
    }

    static void transfer() {
        lock.lock();
        vault.left -= 10;
        vault.right += 10;
        transfers.incrementAndGet();
        log.add("moved");
        lock.unlock();
    }

    public static void main(String[] args) {
        new Thread(Bank::transfer).start();
        transfer();
    }
}
