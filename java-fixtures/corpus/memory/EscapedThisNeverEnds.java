// expect: exception
// java: 11
// The constructor serves for ever, so its final field is never frozen.
import java.util.concurrent.CountDownLatch;

public class EscapedThisNeverEnds {
    static EscapedThisNeverEnds latest;
    final int size;

    EscapedThisNeverEnds() throws InterruptedException {
        size = 42;
        latest = this;
        new CountDownLatch(1).await();
    }

    public static void main(String[] args) {
        Thread server = new Thread(() -> {
            try {
                new EscapedThisNeverEnds();
            } catch (InterruptedException unexpected) {
            }
        });
        server.setDaemon(true);
        server.start();
        EscapedThisNeverEnds seen = latest;
        assert seen == null || seen.size == 42;
    }
}
