/** A barrier that can be used again. A round is let out before the next is let in. */
public class Barrier {
    private final int parties;
    private int arrived;
    private int leaving;
    private long round;

    public Barrier(int parties) {
        if (parties < 1) {
            throw new IllegalArgumentException("no parties");
        }
        this.parties = parties;
    }

    public synchronized void await() throws InterruptedException {
        while (leaving > 0) {
            wait();
        }
        long mine = round;
        if (++arrived == parties) {
            arrived = 0;
            leaving = parties - 1;
            round++;
            notifyAll();
            return;
        }
        while (round == mine) {
            wait();
        }
        assert round != mine : "left before the others came";
        leaving = Math.max(0, leaving - 1);
        notifyAll();
    }
}
