// The count never repeats until main has cleared the flag for good.
public class Endless {
    static volatile boolean flag = true;
    static volatile long count;

    public static void main(String[] args) {
        new Thread(() -> {
            while (flag) {
                count++;
            }
        }).start();
        flag = false;
    }
}
