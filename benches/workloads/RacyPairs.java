import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;

/** Two threads that race, or use modes weaker than volatile, and are right all the same. Arguments: kind, size. */
public class RacyPairs {
    static int counter, hash, inside;
    static Settings instance;

    static final class Settings {
        final int port = Integer.parseInt("80");
    }

    interface Part {
        void run(int me);
    }

    public static void main(String[] args) throws InterruptedException {
        int size = Integer.parseInt(args[1]);
        Part part = part(args[0], size);
        Thread first = new Thread(() -> part.run(0)), second = new Thread(() -> part.run(1));
        first.start();
        second.start();
        first.join();
        second.join();
    }

    static Part part(String kind, int size) {
        switch (kind) {
            case "counter": return me -> count(size);
            case "hash": return me -> cacheHash(size);
            case "singleton": return me -> checkTwice(size);
            case "ring": return ring(size);
            case "peterson": return peterson(size);
            default: throw new IllegalArgumentException(kind);
        }
    }

    /** A statistic that may lose updates. */
    static void count(int rounds) {
        for (int i = 0; i < rounds; i++) {
            int seen = counter++;
            assert seen < 2 * rounds;
        }
    }

    static void cacheHash(int rounds) {
        for (int i = 0; i < rounds; i++) {
            int seen = hash;
            if (seen == 0) hash = seen = 31;
            assert seen == 31;
        }
    }

    static void checkTwice(int rounds) {
        for (int i = 0; i < rounds; i++) {
            Settings seen = instance;
            if (seen == null) {
                synchronized (Settings.class) {
                    if (instance == null) instance = new Settings();
                    seen = instance;
                }
            }
            assert seen.port == 80;
        }
    }

    /** A queue of two slots, with release writes and acquire reads. */
    static Part ring(int items) {
        int[] slots = new int[2];
        AtomicInteger put = new AtomicInteger(), taken = new AtomicInteger();
        return me -> {
            for (int i = 0; i < items; i++) {
                if (me == 0) {
                    while (i - taken.getAcquire() == slots.length) Thread.onSpinWait();
                    slots[i % slots.length] = i + 1;
                    put.setRelease(i + 1);
                } else {
                    while (put.getAcquire() == i) Thread.onSpinWait();
                    assert slots[i % slots.length] == i + 1;
                    taken.setRelease(i + 1);
                }
            }
        };
    }

    /** Peterson's lock, with fences in place of volatile accesses. */
    static Part peterson(int rounds) {
        AtomicInteger[] wants = {new AtomicInteger(), new AtomicInteger()};
        AtomicInteger waiter = new AtomicInteger();
        return me -> {
            for (int i = 0; i < rounds; i++) {
                wants[me].setRelease(1);
                VarHandle.fullFence();
                waiter.setRelease(me);
                VarHandle.fullFence();
                while (wants[1 - me].getAcquire() == 1 && waiter.getAcquire() == me) Thread.onSpinWait();
                assert ++inside == 1;
                inside--;
                wants[me].setRelease(0);
            }
        };
    }
}
