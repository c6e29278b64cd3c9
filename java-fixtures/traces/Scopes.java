/** Local variables that are dead at a switch, share a slot, or hold objects that a collection moves. */
public class Scopes {
    static volatile int shared;

    static int deposit(long amount, char grade, String note) {
        boolean unused = true;
        {
            String earlier = "gone";
            shared = earlier.length();
        }
        double rate = 0.5;
        for (int i = 0; i < 3000; i++) if (new long[10_000].length == 10_000 && i == 9) note = "kept " + i;
        int seen = shared;
        shared = seen + 1;
        return seen;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread other = new Thread(() -> shared = 10, "other");
        other.start();
        assert deposit(1L << 40, 'A', "first") != 10;
    }
}
