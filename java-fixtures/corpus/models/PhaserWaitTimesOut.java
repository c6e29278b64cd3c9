// expect: exception
// java: 11
// The other party can be late.
import java.util.concurrent.*;

public class PhaserWaitTimesOut {
    public static void main(String[] args) throws Exception {
        Phaser phaser = new Phaser(2);
        new Thread(phaser::arrive).start();
        phaser.awaitAdvanceInterruptibly(phaser.arrive(), 100, TimeUnit.MILLISECONDS);
    }
}
