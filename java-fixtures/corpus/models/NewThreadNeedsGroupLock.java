// expect: deadlock
// java: 11
// jdk: 11 17
// Up to JDK 18, making a thread takes its group's monitor.
public class NewThreadNeedsGroupLock {
    public static void main(String[] args) throws Exception {
        ThreadGroup group = new ThreadGroup("workers");
        Thread maker = new Thread(() -> new Thread(group, () -> {}));
        synchronized (group) {
            maker.start();
            maker.join();
        }
    }
}
