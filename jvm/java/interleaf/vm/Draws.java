package interleaf.vm;

import java.security.SecureRandom;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import overlay.java.security.SecureRandom_;
import overlay.java.util.Random_;
import overlay.java.util.SplittableRandom_;

/**
 * In the search that makes choices of draws, each generator's method first asks the one here that has its
 * parameters. Null leaves the draw to the generator, which also refuses a bad range.
 */
final class Draws {
    /** A fraction lies in one of so many equal parts. */
    private static final int PARTS = 1 << 20;

    private Draws() {}

    /** A number below `size`, or -1. */
    private static native long choose(long size);

    static Number nextBoolean(Object generator) { return nextLong(generator, 0, 2); }
    static Number nextInt(Object generator, int bound) { return nextLong(generator, 0, bound); }
    static Number nextInt(Object generator, int origin, int bound) { return nextLong(generator, origin, bound); }
    static Number nextLong(Object generator, long bound) { return nextLong(generator, 0, bound); }
    static Number nextDouble(Object generator) { return nextDouble(generator, 0, 1); }
    static Number nextDouble(Object generator, double bound) { return nextDouble(generator, 0, bound); }

    static Number nextLong(Object generator, long origin, long bound) {
        long chosen = origin < bound && isUnseeded(generator) ? choose(bound - origin) : -1;
        return chosen < 0 ? null : Long.valueOf(origin + chosen);
    }

    /** Within its part it follows the thread's sequence, so that two draws still differ. */
    static Number nextDouble(Object generator, double origin, double bound) {
        long part = origin < bound && isUnseeded(generator) ? choose(PARTS) : -1;
        if (part < 0) {
            return null;
        }
        double fraction = (part + Integer.toUnsignedLong(Host.random()) * 0x1p-32) / PARTS;
        return Math.min(origin + fraction * (bound - origin), Math.nextDown(bound));
    }

    static Number nextFloat(Object generator) {
        return nextDouble(generator, 0, Math.nextDown(1f));
    }

    /** A subclass of the program's may get its bits from anywhere. */
    private static boolean isUnseeded(Object generator) {
        if (Meta.isOnClassPath(generator.getClass())) {
            return false;
        } else if (generator instanceof SecureRandom) {
            return ((SecureRandom_) generator).isUnseeded$();
        } else if (generator instanceof SplittableRandom) {
            return ((SplittableRandom_) generator).isUnseeded;
        }
        return generator instanceof ThreadLocalRandom || generator instanceof Random && ((Random_) generator).isUnseeded;
    }
}
