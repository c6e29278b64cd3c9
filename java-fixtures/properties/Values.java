// A value of each type, and methods that a property may and may not call.
import gov.nasa.jpf.annotation.FilterField;

public class Values {
    enum Colour { RED, GREEN }

    static short small = -2;
    static char letter = 'a';
    static long big = 1L << 40;
    static float third = 0.3f;
    static double nan = Double.NaN;
    static Integer boxed = 5;
    static int[][] grid = {{0, 1}, {3, 4}};
    static byte[] bytes = {0, -1};
    static String name = new String("Ada");
    static Colour colour = Colour.RED;
    static Values nothing;
    @FilterField static int tally;
    int own;

    static int tally() {
        return tally;
    }

    static int twice(int value) {
        return 2 * value;
    }

    static long twice(long value) {
        return 2 * value;
    }

    static boolean isWarm() {
        switch (colour) {
            case RED:
                return true;
            default:
                return false;
        }
    }

    static int bump() {
        return ++small;
    }

    static boolean fail() {
        throw new IllegalStateException("no");
    }

    static boolean forever() {
        while (true) {}
    }

    public static void main(String[] args) {}
}
