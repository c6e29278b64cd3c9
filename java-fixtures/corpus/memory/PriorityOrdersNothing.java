// expect: exception
// java: 11
// jdk: 11 17
// Up to JDK 17, a thread's priority is a plain field.
public class PriorityOrdersNothing {
    static int data;

    public static void main(String[] args) {
        Thread signal = new Thread();
        new Thread(() -> {
            data = 1;
            signal.setPriority(Thread.MIN_PRIORITY);
        }).start();
        assert signal.getPriority() != Thread.MIN_PRIORITY || data == 1;
    }
}
