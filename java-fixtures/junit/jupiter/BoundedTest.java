package jupiter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import interleaf.junit.Expect;
import interleaf.junit.InterleafTest;
import java.util.concurrent.atomic.AtomicInteger;

class BoundedTest {
    private volatile int count;

    /** Which thread gets which tickets gives more states than any search can visit. */
    private static void drawTickets() throws InterruptedException {
        AtomicInteger next = new AtomicInteger();
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            StringBuilder drawn = new StringBuilder("thread " + i);
            threads[i] = new Thread(() -> {
                for (int round = 0; round < 15; round++) {
                    drawn.append(next.getAndIncrement());
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertEquals(45, next.get());
    }

    private void loseAnUpdate() throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        assertEquals(2, count);
    }

    // verdict: BoundedTest#someExecutions bounded
    @InterleafTest(executions = 20)
    void someExecutions() throws InterruptedException {
        drawTickets();
    }

    // verdict: BoundedTest#noPreemption bounded
    @InterleafTest(preemptions = 0)
    void noPreemption() throws InterruptedException {
        loseAnUpdate();
    }

    // verdict: BoundedTest#onePreemption failed
    @InterleafTest(preemptions = 1)
    void onePreemption() throws InterruptedException {
        loseAnUpdate();
    }

    // verdict: BoundedTest#someSeconds bounded
    @InterleafTest(seconds = 4)
    void someSeconds() throws InterruptedException {
        drawTickets();
    }

    // verdict: BoundedTest#noBound incomplete
    @InterleafTest(timeLimit = "1s")
    void noBound() throws InterruptedException {
        drawTickets();
    }

    // verdict: BoundedTest#expectsTheLoss as expected
    @InterleafTest(expect = Expect.EXCEPTION)
    void expectsTheLoss() throws InterruptedException {
        loseAnUpdate();
    }

    // verdict: BoundedTest#expectsADeadlock failed
    @InterleafTest(expect = Expect.DEADLOCK)
    void expectsADeadlock() throws InterruptedException {
        loseAnUpdate();
    }
}
