// expect: deadlock
// java: 11
// jdk: 11 17
// A thread takes its group's monitor as it ends.
public class ThreadEndNeedsGroupLock {
    public static void main(String[] args) throws Exception {
        ThreadGroup group = new ThreadGroup("workers");
        Thread worker = new Thread(group, () -> {});
        synchronized (group) {
            worker.start();
            worker.join();
        }
    }
}
