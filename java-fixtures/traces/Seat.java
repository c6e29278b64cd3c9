/** Two customers confirm one seat. Each does more in the step that confirms it. */
public class Seat {
    static volatile int confirmed;
    static volatile String owner;
    static final boolean[] decided = new boolean[2];

    static void reserve(int customer) {
        if (owner == null) {
            synchronized (Seat.class) {
                owner = "c" + customer;
                confirmed++;
            }
        }
        decided[customer] = true;
    }

    public static void main(String[] args) {
        new Thread(() -> reserve(0), "A").start();
        new Thread(() -> reserve(1), "B").start();
    }
}
