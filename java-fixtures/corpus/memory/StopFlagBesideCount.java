// expect: deadlock
// java: 11
// The loop counts its rounds in vain, and may never see the flag.
public class StopFlagBesideCount {
    static boolean stop;

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            int rounds = 0;
            while (!stop) rounds++;
        });
        worker.start();
        Thread.sleep(1000);
        stop = true;
    }
}
