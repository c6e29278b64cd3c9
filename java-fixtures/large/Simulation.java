/**
 * Balls that move in rounds for ever, so the step counter makes the state space infinite.
 * With the argument "broken", a ball can miss the barrier's notice, and then all wait for ever.
 */
public class Simulation {
    static final int BALLS = 3;
    static boolean broken;
    static long steps;
    static int arrived;
    static boolean phase;

    public static void main(String[] args) {
        broken = args.length > 0 && args[0].equals("broken");
        for (int i = 0; i < BALLS; i++) {
            new Thread(Simulation::bounce, "ball-" + i).start();
        }
    }

    static void bounce() {
        try {
            for (int height = 0; ; height = (height + 1) % 5) {
                awaitOthers();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void awaitOthers() throws InterruptedException {
        boolean arrivedIn;
        synchronized (Simulation.class) {
            arrivedIn = phase;
            if (++arrived == BALLS) {
                arrived = 0;
                steps++;
                phase = !phase;
                Simulation.class.notifyAll();
                return;
            }
        }
        synchronized (Simulation.class) {
            if (broken) {
                Simulation.class.wait();
            } else {
                while (phase == arrivedIn) {
                    Simulation.class.wait();
                }
            }
        }
    }
}
