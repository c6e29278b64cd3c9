/** Peterson's mutual exclusion for two threads. */
public class Peterson {
    static volatile boolean flag0;
    static volatile boolean flag1;
    static volatile int turn;

    static void first() {
        while (true) {
            flag0 = true;
            turn = 1;
            while (flag1 && turn == 1) {}
            System.out.println("first is inside");
            flag0 = false;
        }
    }

    static void second() {
        while (true) {
            flag1 = true;
            turn = 0;
            while (flag0 && turn == 0) {}
            System.out.println("second is inside");
            flag1 = false;
        }
    }

    public static void main(String[] args) {
        new Thread(Peterson::first, "first").start();
        new Thread(Peterson::second, "second").start();
    }
}
