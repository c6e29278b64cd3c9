// expect: deadlock
// java: 21
// The end of a virtual thread, unlike that of a platform thread, does not notify its monitor.
public class VirtualThreadEndNotifiesNobody {
    public static void main(String[] args) throws Exception {
        Thread worker = Thread.ofVirtual().unstarted(() -> {});
        synchronized (worker) {
            worker.start();
            while (worker.isAlive()) {
                worker.wait();
            }
        }
    }
}
