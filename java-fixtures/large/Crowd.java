/** Sixty writers alike, and one reader that fails only if it runs while no writer has finished. */
public class Crowd {
    static volatile boolean announced;
    static volatile boolean ready;

    public static void main(String[] args) {
        for (int i = 0; i < 60; i++) {
            new Thread(() -> {
                announced = true;
                ready = true;
            }).start();
        }
        new Thread(() -> {
            assert !announced || ready : "announced too early";
        }).start();
    }
}
