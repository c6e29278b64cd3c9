// expect: exception
// java: 11
// Sleeping orders nothing, so main may miss the write however long it waits (JLS 17.3).
public class SleepInPlaceOfJoin {
    static int result;

    public static void main(String[] args) throws Exception {
        new Thread(() -> result = 1).start();
        Thread.sleep(5000);
        assert result == 1;
    }
}
