// expect: deadlock
// java: 11
// Main joins the pollers before it tells them to stop. They enter their loops with free actions only.
public class JoinsBeforeItStops {
    static boolean stop;

    static synchronized boolean isStopped() {
        return stop;
    }

    public static void main(String[] args) throws InterruptedException {
        Runnable poll = () -> {
            while (!isStopped()) Thread.yield();
        };
        Thread first = new Thread(poll), second = new Thread(poll);
        first.start();
        second.start();
        first.join();
        second.join();
        synchronized (JoinsBeforeItStops.class) {
            stop = true;
        }
    }
}
