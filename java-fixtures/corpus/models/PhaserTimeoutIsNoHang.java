// expect: ok
// java: 11
// Nobody else arrives, so the wait ends by its timeout.
import java.util.concurrent.*;

public class PhaserTimeoutIsNoHang {
    public static void main(String[] args) throws Exception {
        try {
            new Phaser(2).awaitAdvanceInterruptibly(0, 100, TimeUnit.MILLISECONDS);
            assert false;
        } catch (TimeoutException expected) {
            return;
        }
    }
}
