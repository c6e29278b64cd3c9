// expect: ok
// java: 11
// jdk: 11 17
// The last thread of a group notifies the group as it ends.
public class LastThreadNotifiesGroup {
    public static void main(String[] args) throws Exception {
        ThreadGroup group = new ThreadGroup("workers");
        synchronized (group) {
            new Thread(group, () -> {}).start();
            while (group.activeCount() > 0) {
                group.wait();
            }
        }
    }
}
