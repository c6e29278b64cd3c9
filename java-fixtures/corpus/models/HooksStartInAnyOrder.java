// expect: exception
// java: 11
// A join returns at once if the other hook has yet to start.
public class HooksStartInAnyOrder {
    static boolean isSaved;

    public static void main(String[] args) throws Exception {
        Thread saver = new Thread(() -> isSaved = true);
        Runtime.getRuntime().addShutdownHook(saver);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                saver.join();
            } catch (InterruptedException e) {
                return;
            }
            assert isSaved;
        }));
    }
}
