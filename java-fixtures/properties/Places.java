// Two threads pass through methods that touch nothing shared. A test names lines 15 and 17.
public class Places {
    static int visits;

    static synchronized void guarded() {}

    static void open() {}

    static void throwing() {
        throw new IllegalStateException();
    }

    static void tour() {
        try {
            throwing();
        } catch (IllegalArgumentException other) {
            open();
        } catch (IllegalStateException expected) {
            guarded();
        }
        open();
        visits++;
    }

    public static void main(String[] args) {
        new Thread(Places::tour, "a").start();
        new Thread(Places::tour, "b").start();
    }
}
