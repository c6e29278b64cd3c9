// expect: exception
// java: 11
// Main reads the count before Swing's event thread has run what it was given.
public class EventThreadReadTooEarly {
    static volatile int shown;

    public static void main(String[] args) {
        javax.swing.SwingUtilities.invokeLater(() -> shown++);
        assert shown == 1;
    }
}
