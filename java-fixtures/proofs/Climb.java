/** A counter that climbs by two to an even bound, which is any that the command line gives. */
public class Climb {
    static final int n = 2 * Math.max(0, Math.min(Integer.getInteger("half", 3), Integer.MAX_VALUE / 2));
    static volatile int x;

    public static void main(String[] args) {
        while (x < n) {
            x += 2;
        }
    }
}
