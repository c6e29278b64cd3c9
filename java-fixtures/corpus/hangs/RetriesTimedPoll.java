// expect: deadlock
// java: 11
// Nothing is ever offered. What the queue does to itself in a poll that times out is no work.
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.TimeUnit;

public class RetriesTimedPoll {
    public static void main(String[] args) throws InterruptedException {
        LinkedTransferQueue<Integer> queue = new LinkedTransferQueue<>();
        while (queue.poll(100, TimeUnit.MILLISECONDS) == null) {}
    }
}
