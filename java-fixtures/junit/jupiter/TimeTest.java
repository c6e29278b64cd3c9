package jupiter;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TimeTest {
    private static void awaitAnother() throws InterruptedException {
        Thread other = new Thread(() -> {});
        other.start();
        other.join();
    }

    // verdict: TimeTest#endsInTime verified
    @Test
    @Timeout(5)
    void endsInTime() throws InterruptedException {
        awaitAnother();
    }

    // verdict: TimeTest#endsInAMoment verified
    @Test
    @Timeout(value = 100, unit = MILLISECONDS)
    void endsInAMoment() throws InterruptedException {
        Thread.sleep(10);
        awaitAnother();
    }

    // verdict: TimeTest#sleepsTooLong failed
    @Test
    @Timeout(1)
    void sleepsTooLong() throws InterruptedException {
        Thread.sleep(2000);
    }

    // verdict: TimeTest#napsTooOften failed
    @Test
    @Timeout(value = 100, unit = MILLISECONDS)
    void napsTooOften() throws InterruptedException {
        Thread.sleep(60);
        Thread.sleep(60);
    }

    // verdict: TimeTest#pollsTooLong failed
    @Test
    @Timeout(1)
    void pollsTooLong() throws InterruptedException {
        for (int i = 0; i < 4; i++) {
            Thread.sleep(500);
        }
    }

    // verdict: TimeTest#isNotPreempted verified
    @Test
    void isNotPreempted() {
        assertTimeoutPreemptively(Duration.ofMillis(200), TimeTest::awaitAnother);
    }

    // verdict: TimeTest#isPreempted failed
    @Test
    void isPreempted() {
        assertTimeoutPreemptively(Duration.ofSeconds(2), () -> new CountDownLatch(1).await());
    }

    // verdict: TimeTest#waitsPatiently verified
    @Test
    void waitsPatiently() throws InterruptedException {
        Semaphore done = new Semaphore(0);
        new Thread(done::release).start();
        assertTrue(done.tryAcquire(1, SECONDS));
    }

    // verdict: TimeTest#leavesAPool verified
    @Test
    void leavesAPool() throws Exception {
        assertEquals(1, Executors.newFixedThreadPool(2).submit(() -> 1).get());
    }

    // verdict: TimeTest#hangs failed
    @Test
    void hangs() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
