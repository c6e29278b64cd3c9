// expect: exception
// java: 11
// An interrupt ends Swing's event thread, and another one runs the next event.
import javax.swing.SwingUtilities;

public class InterruptEndsEventThread {
    static final ThreadLocal<String> USER = new ThreadLocal<>();

    public static void main(String[] args) throws Exception {
        SwingUtilities.invokeAndWait(() -> {
            USER.set("ada");
            Thread.currentThread().interrupt();
        });
        SwingUtilities.invokeAndWait(() -> USER.get().length());
    }
}
