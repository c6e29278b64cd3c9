// expect: exception
// java: 11
// jdk: 11 17
// Up to JDK 18, a daemon group takes no thread once its last one has ended.
public class DaemonGroupIsDestroyed {
    public static void main(String[] args) throws Exception {
        ThreadGroup group = new ThreadGroup("workers");
        group.setDaemon(true);
        Thread first = new Thread(group, () -> {});
        first.start();
        first.join();
        new Thread(group, () -> {}).start();
    }
}
