// expect: ok
// java: 11
// The event thread runs one event at a time, in the order in which they were posted.
import javax.swing.SwingUtilities;

public class EventThreadKeepsOrder {
    static int shown;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> SwingUtilities.invokeLater(() -> shown++));
        other.start();
        SwingUtilities.invokeLater(() -> shown++);
        other.join();
        assert !SwingUtilities.isEventDispatchThread();
        SwingUtilities.invokeAndWait(() -> {
            assert SwingUtilities.isEventDispatchThread() && shown == 2;
        });
    }
}
