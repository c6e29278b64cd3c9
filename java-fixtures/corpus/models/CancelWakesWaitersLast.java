// expect: deadlock
// java: 11
// cancel wakes the threads in get only after the runner's interrupt method has returned.
import java.util.concurrent.*;

public class CancelWakesWaitersLast {
    public static void main(String[] args) throws Exception {
        Semaphore started = new Semaphore(0), woken = new Semaphore(0), stop = new Semaphore(0);
        FutureTask<Void> task = new FutureTask<>(() -> {
            started.release();
            stop.acquireUninterruptibly();
        }, null);
        new Thread(task) {
            @Override
            public void interrupt() {
                woken.acquireUninterruptibly();
                stop.release();
            }
        }.start();
        new Thread(() -> {
            try {
                task.get();
            } catch (Exception cancelled) {
                woken.release();
            }
        }).start();
        started.acquire();
        Thread.sleep(100);
        task.cancel(true);
    }
}
