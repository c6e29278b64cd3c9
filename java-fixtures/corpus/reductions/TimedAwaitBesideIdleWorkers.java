// expect: exception
// java: 11
// options: --search=dfs
// The short wait can time out between the write of the flag and the count down, whatever the workers do.
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

public class TimedAwaitBesideIdleWorkers {
    static volatile boolean isReady;

    static final class Worker extends Thread {
        private final int[] cells;
        private final int index;

        Worker(int[] cells, int index) {
            this.cells = cells;
            this.index = index;
        }

        @Override
        public void run() {
            cells[index] = 1;
        }
    }

    public static void main(String[] args) {
        CountDownLatch done = new CountDownLatch(1);
        Thread opener = new Thread(() -> {
            isReady = true;
            done.countDown();
        });
        Thread waiter = new Thread(() -> {
            try {
                if (isReady) {
                    boolean isOpen = done.await(1, TimeUnit.MILLISECONDS);
                    assert isOpen;
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        int[] cells = new int[13];
        Worker[] workers = new Worker[cells.length];
        for (int i = 0; i < workers.length; i++) workers[i] = new Worker(cells, i);
        opener.start();
        waiter.start();
        for (Worker worker : workers) worker.start();
    }
}
