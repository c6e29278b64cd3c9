// expect: ok
// java: 11
// Each slot is read once and only ever gets one value, so the races are harmless.
public class RacyMemoTable {
    static final int[] MEMO = new int[9];

    static int fibonacci(int n) {
        if (n < 2) {
            return n;
        }
        int known = MEMO[n];
        if (known == 0) {
            known = fibonacci(n - 1) + fibonacci(n - 2);
            MEMO[n] = known;
        }
        return known;
    }

    static void check() {
        assert fibonacci(8) == 21;
    }

    public static void main(String[] args) throws Exception {
        new Thread(RacyMemoTable::check).start();
        check();
    }
}
