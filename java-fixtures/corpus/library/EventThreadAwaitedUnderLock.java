// expect: deadlock
// java: 11
// Main waits for an event, and holds the lock that the event needs.
public class EventThreadAwaitedUnderLock {
    static synchronized void repaint() {}

    public static synchronized void main(String[] args) throws Exception {
        javax.swing.SwingUtilities.invokeAndWait(EventThreadAwaitedUnderLock::repaint);
    }
}
