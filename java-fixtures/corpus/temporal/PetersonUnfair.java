// expect: ltl
// java: 11
// options: '+property.ltl=[] (PetersonUnfair.trying[0] -> <> PetersonUnfair.inside[0])' +property.fairness=none
// Without fairness one thread may spin for ever while the other, whose turn it is, never runs.

import java.util.concurrent.atomic.AtomicBoolean;

public class PetersonUnfair {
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
