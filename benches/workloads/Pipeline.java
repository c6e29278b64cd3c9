import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

// Stages pass numbers along blocking queues of two kinds. Arguments: stages, items.
public class Pipeline {
    interface Stage {
        void pass(int index) throws InterruptedException;
    }

    static void start(int items, Stage stage) {
        new Thread(() -> {
            try {
                for (int i = 0; i < items; i++) {
                    stage.pass(i);
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }).start();
    }

    public static void main(String[] args) throws InterruptedException {
        int stages = Integer.parseInt(args[0]);
        int items = Integer.parseInt(args[1]);
        BlockingQueue<Integer> last = new ArrayBlockingQueue<>(2);
        start(items, last::put);
        for (int i = 0; i < stages; i++) {
            BlockingQueue<Integer> in = last;
            BlockingQueue<Integer> out = i % 2 == 0 ? new LinkedBlockingQueue<>(2) : new ArrayBlockingQueue<>(2);
            start(items, index -> out.put(in.take() + 1));
            last = out;
        }
        for (int i = 0; i < items; i++) {
            assert last.take() == i + stages;
        }
    }
}
