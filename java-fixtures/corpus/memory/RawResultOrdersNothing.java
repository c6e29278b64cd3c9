// expect: exception
// java: 11
// Unlike join, getRawResult does not look at the task's status.
import java.util.concurrent.ForkJoinTask;

public class RawResultOrdersNothing {
    static int data;

    public static void main(String[] args) {
        ForkJoinTask<String> task = ForkJoinTask.adapt(() -> {
            data = 1;
            return "done";
        });
        new Thread(task::invoke).start();
        assert task.getRawResult() == null || data == 1;
    }
}
