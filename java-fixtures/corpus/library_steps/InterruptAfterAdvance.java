// expect: exception
// java: 11
// The worker looks at the phase, main advances it and interrupts, and only then does the worker look for an interrupt.
import java.util.concurrent.Phaser;

public class InterruptAfterAdvance {
    public static void main(String[] args) {
        Phaser phaser = new Phaser(2);
        Thread worker = new Thread(() -> {
            try {
                phaser.awaitAdvanceInterruptibly(phaser.arrive());
            } catch (InterruptedException late) {
                throw new IllegalStateException(late);
            }
        });
        worker.start();
        phaser.arriveAndAwaitAdvance();
        worker.interrupt();
    }
}
