// expect: exception
// java: 11
// Time passes although a thread spins.
public class SleepsAddUpBesideSpinner {
    static volatile boolean done;

    static void nap(int millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        new Thread(() -> {
            while (!done) Thread.onSpinWait();
        }).start();
        Thread sleeper = new Thread(() -> {
            for (int i = 0; i < 3; i++) nap(500);
        });
        sleeper.start();
        sleeper.join(1000);
        done = true;
        assert !sleeper.isAlive();
    }
}
