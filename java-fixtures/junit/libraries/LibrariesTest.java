package libraries;

import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

class LibrariesTest {
    static final class Mailer {
        int send(String text) {
            throw new IllegalStateException("this is not mocked");
        }
    }

    private final AtomicInteger count = new AtomicInteger();

    private static void twice(Runnable task) throws InterruptedException {
        Thread other = new Thread(task);
        other.start();
        task.run();
        other.join();
    }

    // verdict: LibrariesTest#mailsOnce verified
    @Test
    @ExtendWith(MockitoExtension.class)
    void mailsOnce(@Mock Mailer mailer) throws InterruptedException {
        when(mailer.send("first")).thenReturn(1);
        twice(() -> {
            if (count.getAndIncrement() == 0) {
                mailer.send("first");
            }
        });
        verify(mailer).send("first");
    }

    // verdict: LibrariesTest#mailsTwice failed
    @Test
    @ExtendWith(MockitoExtension.class)
    void mailsTwice(@Mock Mailer mailer) throws InterruptedException {
        twice(() -> {
            if (count.get() == 0) {
                count.set(1);
                mailer.send("first");
            }
        });
        verify(mailer).send("first");
    }

    // verdict: LibrariesTest#assertsSoftly failed
    @Test
    void assertsSoftly() throws InterruptedException {
        assertSoftly(softly -> softly.assertThat(count.get()).isZero());
        twice(() -> count.set(count.get() + 1));
        assertSoftly(softly -> softly.assertThat(count.get()).isEqualTo(2));
    }

    // verdict: LibrariesTest#awaits verified
    @Test
    void awaits() {
        new Thread(count::incrementAndGet).start();
        await().pollInSameThread().until(() -> count.get() == 1);
    }

    // verdict: LibrariesTest#awaitsInVain failed
    @Test
    void awaitsInVain() {
        await().until(() -> count.get() == 1);
    }
}
