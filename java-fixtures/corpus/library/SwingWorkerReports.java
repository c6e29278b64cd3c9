// expect: ok
// java: 11
// A worker computes in the background, and its result arrives on the event thread.
import java.util.concurrent.CountDownLatch;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;

public class SwingWorkerReports {
    public static void main(String[] args) throws Exception {
        CountDownLatch shown = new CountDownLatch(1);
        SwingWorker<Integer, Void> worker = new SwingWorker<>() {
            @Override
            protected Integer doInBackground() {
                assert !SwingUtilities.isEventDispatchThread();
                return 42;
            }

            @Override
            protected void done() {
                assert SwingUtilities.isEventDispatchThread();
                shown.countDown();
            }
        };
        worker.execute();
        shown.await();
        assert worker.get() == 42;
    }
}
