package interleaf.vm;

import java.security.SecureRandom;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import overlay.java.lang.Thread_;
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
    /** A larger range is cut into so many parts, whose ends are the choices. */
    private static final int LARGEST_SMALL_RANGE = 16;
    /** What is rarer than once in so many runs is too unlikely to count. */
    private static final int LONGEST_ODDS = 1 << 20;
    /** Only a thread's first numbers are chosen from a large range. An estimate from many of them stays near the truth. */
    private static final int FIRST_DRAWS = 4;

    private Draws() {}

    /** Whether the draw that is being made reaches nothing but a sleep or the console. */
    private static native boolean isIdle();

    /** Cuts the numbers below `size` into equal parts, and chooses an end of one. */
    private static native long spread(long size, long parts);

    /** A number below `size`, or -1. */
    private static long choose(long size) {
        Thread_ thread = (Thread_) (Object) Vm.self();
        if (size < 1 || size > LONGEST_ODDS) {
            return -1;
        } else if (isIdle()) {
            // The shortest sleep may be refused, and the longest may outlast a timeout.
            return spread(size, Math.min(size - 1, 2));
        }
        long usual = Integer.toUnsignedLong(Host.random()) % size;
        if (size <= LARGEST_SMALL_RANGE) {
            return chooseWithinOdds(thread, size, usual);
        } else if (thread.largeDraws >= FIRST_DRAWS) {
            return usual;
        }
        thread.largeDraws++;
        return spread(size, LARGEST_SMALL_RANGE);
    }

    /** A thread departs from its sequence only so often, or else two long tokens would be equal. */
    private static long chooseWithinOdds(Thread_ thread, long size, long usual) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(size - 1);
        if (1L << (thread.bitsOfLuck + bits) > LONGEST_ODDS) {
            return usual;
        }
        long chosen = spread(size, size - 1);
        if (chosen != usual) {
            thread.bitsOfLuck += bits;
        }
        return chosen;
    }

    static Number nextBoolean(Object generator) { return nextLong(generator, 0, 2); }
    static Number nextInt(Object generator, int bound) { return nextLong(generator, 0, bound); }
    static Number nextInt(Object generator, int origin, int bound) { return nextLong(generator, origin, bound); }
    static Number nextLong(Object generator, long bound) { return nextLong(generator, 0, bound); }
    static Number nextDouble(Object generator) { return nextDouble(generator, 0, 1); }
    static Number nextDouble(Object generator, double bound) { return nextDouble(generator, 0, bound); }

    /** Without a bound, the choices are neighbours of either sign, which leave each remainder by a small number. */
    static Number nextInt(Object generator) {
        return isUnseeded(generator) && !isIdle() ? Long.valueOf(neighbourOf(Host.random() >>> 1)) : null;
    }

    static Number nextLong(Object generator) {
        return isUnseeded(generator) && !isIdle() ? Long.valueOf(neighbourOf(((long) Host.random() << Integer.SIZE ^ Host.random()) >>> 1)) : null;
    }

    private static long neighbourOf(long positive) {
        long number = (positive & -LARGEST_SMALL_RANGE) + choose(LARGEST_SMALL_RANGE);
        return choose(2) == 0 ? number : -number;
    }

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
