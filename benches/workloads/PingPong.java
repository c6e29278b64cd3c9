import java.util.ArrayList;
import java.util.List;

// Two threads take turns, and keep a growing history: a very deep path. Arguments: turns, entries kept.
public class PingPong {
    private final List<int[]> history = new ArrayList<>();
    private int turn;

    synchronized void play(int side, int turns, int kept) {
        try {
            for (int own = side; own < turns; own += 2) {
                while (turn != own) {
                    wait();
                }
                if (turn < kept) {
                    history.add(new int[] {turn, side});
                }
                turn++;
                notifyAll();
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) {
        int turns = Integer.parseInt(args[0]);
        int kept = Integer.parseInt(args[1]);
        PingPong game = new PingPong();
        new Thread(() -> game.play(1, turns, kept)).start();
        game.play(0, turns, kept);
    }
}
