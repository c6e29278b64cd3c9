// Two identical threads step back whenever they meet. Only by taking turns can they do so for ever.
import java.util.concurrent.atomic.AtomicInteger;

public class Polite {
    static final AtomicInteger inDoorway = new AtomicInteger();

    static void pass() {
        inDoorway.incrementAndGet();
        while (inDoorway.get() > 1) {
            inDoorway.decrementAndGet();
            inDoorway.incrementAndGet();
        }
        inDoorway.decrementAndGet();
    }

    public static void main(String[] args) {
        for (int i = 0; i < 2; i++) {
            new Thread(Polite::pass).start();
        }
    }
}
