// expect: exception
// java: 21
// The thread that was started first need not be interrupted first.
import java.util.concurrent.*;

public class ThreadPerTaskInterruptsInAnyOrder {
    static volatile Thread first;
    static volatile boolean hasLooked;

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newThreadPerTaskExecutor(Thread::new);
        CountDownLatch begun = new CountDownLatch(2);
        pool.execute(() -> {
            first = Thread.currentThread();
            begun.countDown();
            while (!hasLooked) {}
        });
        Future<Boolean> wasFirstInterrupted = pool.submit(() -> {
            begun.countDown();
            while (!Thread.interrupted()) {}
            boolean answer = first.isInterrupted();
            hasLooked = true;
            return answer;
        });
        begun.await();
        pool.shutdownNow();
        assert wasFirstInterrupted.get();
    }
}
