// expect: ok
// java: 11
// options: '+property.invariant=EvenClimb.x != EvenClimb.N + 1'
// A counter climbs by 2 to an even N, so it is never N + 1. That is true, but not inductive.
// With an argument, this takes one step from every state in a range that satisfies a claim.
import gov.nasa.jpf.vm.Verify;

public class EvenClimb {
    static final int N = 6;
    static int x;

    static void step() {
        if (x < N) {
            x += 2;
        }
    }

    static boolean plain(int value) {
        return value != N + 1;
    }

    static boolean strengthened(int value) {
        return plain(value) && value % 2 == 0 && value <= N;
    }

    public static void main(String[] args) {
        if (args.length == 0) {
            while (true) {
                step();
            }
        }
        int start = Verify.getInt(-N, 2 * N);
        Verify.ignoreIf(!(args[0].equals("plain") ? plain(start) : strengthened(start)));
        x = start;
        step();
    }
}
