// expect: exit
// java: 11
// The program reports its lost update with exit status 1.
public class ExitOneOnFailure {
    static volatile int count;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
        if (count != 2) {
            System.err.println("FAILED");
            System.exit(1);
        }
    }
}
