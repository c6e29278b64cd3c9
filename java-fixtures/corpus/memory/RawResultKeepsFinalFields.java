// expect: ok
// java: 11
// A result that is met through the race is still whole behind its final fields.
import java.util.List;
import java.util.concurrent.ForkJoinTask;

public class RawResultKeepsFinalFields {
    final int[] parts = {1};
    final List<String> names = List.of("a", "b", "c");

    public static void main(String[] args) {
        ForkJoinTask<RawResultKeepsFinalFields> task = ForkJoinTask.adapt(() -> new RawResultKeepsFinalFields());
        new Thread(task::invoke).start();
        RawResultKeepsFinalFields seen = task.getRawResult();
        assert seen == null || seen.parts[0] == 1 && seen.names.get(2).equals("c");
    }
}
