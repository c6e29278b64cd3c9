// expect: ok
// java: 11
// The look at the raw result is only a hint, and join gives the order.
import java.util.concurrent.RecursiveTask;

public class JoinOrdersAfterRawResult extends RecursiveTask<int[]> {
    static int data;

    @Override
    protected int[] compute() {
        data = 1;
        return new int[] {2};
    }

    public static void main(String[] args) {
        JoinOrdersAfterRawResult task = new JoinOrdersAfterRawResult();
        new Thread(task::invoke).start();
        assert task.getRawResult() == null || task.join()[0] == 2 && data == 1;
    }
}
