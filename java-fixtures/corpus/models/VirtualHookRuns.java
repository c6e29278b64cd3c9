// expect: exception
// java: 21
// A virtual thread can be a shutdown hook.
public class VirtualHookRuns {
    public static void main(String[] args) {
        Runtime.getRuntime().addShutdownHook(Thread.ofVirtual().unstarted(() -> {
            throw new IllegalStateException("the hook ran");
        }));
    }
}
