// expect: ok
// java: 11
// options: '+property.invariant=EvenClimb.x != EvenClimb.N + 1'
// A counter climbs by 2 to an even N, so it is never N + 1.
public class EvenClimb {
    static final int N = 6;
    static int x;

    public static void main(String[] args) {
        while (true) {
            if (x < N) {
                x += 2;
            }
        }
    }
}
