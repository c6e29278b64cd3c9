// expect: exception
// java: 11
// The jitter can be larger than the pause.
public class JitterMakesSleepNegative {
    static void pause() {
        try {
            Thread.sleep(50 + (long) ((Math.random() - 0.5) * 120));
        } catch (InterruptedException e) {
            return;
        }
    }

    public static void main(String[] args) throws Exception {
        new Thread(JitterMakesSleepNegative::pause).start();
    }
}
