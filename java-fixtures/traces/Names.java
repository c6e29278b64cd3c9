/** Objects that a trace should call as the source does, and a switch whose table it should hide. */
public class Names {
    enum Side { LEFT, RIGHT }

    static boolean[] flag;

    static void raise(Side side) {
        switch (side) {
            case LEFT: flag[0] = true; break;
            case RIGHT: flag[1] = true; break;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        flag = new boolean[2];
        Thread other = new Thread(() -> raise(Side.RIGHT), "other");
        other.start();
        synchronized (System.out) {
            raise(Side.LEFT);
        }
        other.join();
    }
}
