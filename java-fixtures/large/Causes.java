import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Has too many states. The argument says why. */
public class Causes {
    static volatile boolean isReady;
    static volatile int shared;
    static int passes;

    static void beside(Runnable work) {
        new Thread(work).start();
        work.run();
    }

    public static void main(String[] args) {
        if (args[0].equals("draws")) {
            Random random = new Random();
            beside(() -> {
                while (true) {
                    isReady = random.nextBoolean();
                }
            });
        } else if (args[0].equals("spins")) {
            new Thread(() -> isReady = true).start();
            while (!isReady) {
                passes++;
            }
            assert passes >= 0;
        } else if (args[0].equals("late-data")) {
            beside(() -> {
                List<Object> data = new ArrayList<>();
                while (data.size() < 1500) {
                    data.add(new Object());
                }
                for (int i = 0; i < 20; i++) {
                    shared += data.size();
                }
            });
        } else {
            ExecutorService pool = Executors.newFixedThreadPool(3);
            for (int i = 0; i < 12; i++) {
                pool.execute(() -> shared++);
            }
            pool.shutdown();
        }
    }
}
