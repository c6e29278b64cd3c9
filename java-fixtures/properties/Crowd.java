/** Equal tellers move money under a lock, beside two threads that share nothing. Argument: tellers. */
public class Crowd {
    static int left = 100, right, visits;
    static volatile int first, second;

    static synchronized void move() {
        left--;
        right++;
        visits++;
    }

    public static void main(String[] args) {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            new Thread(() -> {
                move();
                move();
            }).start();
        }
        new Thread(() -> { for (int i = 1; i <= 9; i++) first = i; }).start();
        new Thread(() -> { for (int i = 1; i <= 9; i++) second = i; }).start();
    }
}
