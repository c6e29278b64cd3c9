// expect: ok
// java: 11
// A thread that asks for a stack of 256 MiB can make 20,000 nested calls.
public class LargeStackHoldsDeepRecursion {
    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public static void main(String[] args) {
        new Thread(null, () -> depth(20_000), "deep", 1 << 28).start();
    }
}
