/** Two threads update x without a lock, so it ends as 1, 2 or 3. */
public class TwoWriters {
    static int x;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> x = x + 1, "other");
        other.start();
        x = x + 2;
        other.join();
        System.out.println("x = " + x);
    }
}
