/** Volatile is not atomic. */
public class RacyCounter {
    private volatile int value;

    public int increment() {
        return ++value;
    }

    public int get() {
        return value;
    }
}
