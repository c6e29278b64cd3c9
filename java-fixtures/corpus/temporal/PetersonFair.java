// expect: ok
// java: 11
// options: '+property.ltl=[] (PetersonFair.trying[0] -> <> PetersonFair.inside[0])' +property.fairness=weak
// Under weak fairness, Peterson's algorithm lets in a thread that tries.

import java.util.concurrent.atomic.AtomicBoolean;

public class PetersonFair {
    static final AtomicBoolean[] flag = {new AtomicBoolean(), new AtomicBoolean()};
    static final boolean[] trying = new boolean[2];
    static final boolean[] inside = new boolean[2];
    static volatile int turn;

    static void compete(int me) {
        int other = 1 - me;
        while (true) {
            trying[me] = true;
            flag[me].set(true);
            turn = other;
            while (flag[other].get() && turn == other) {
                // Busy wait.
            }
            inside[me] = true;
            trying[me] = false;
            inside[me] = false;
            flag[me].set(false);
        }
    }

    public static void main(String[] args) {
        new Thread(() -> compete(0)).start();
        new Thread(() -> compete(1)).start();
    }
}
