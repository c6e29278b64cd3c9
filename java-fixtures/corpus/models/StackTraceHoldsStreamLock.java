// expect: deadlock
// java: 11
// jdk: 21
// printStackTrace calls getMessage under the lock of System.err; retry prints while it holds the exception's.
public class StackTraceHoldsStreamLock {
    static class Failure extends Exception {
        @Override
        public synchronized String getMessage() {
            return "failed";
        }

        synchronized void retry() throws InterruptedException {
            new Thread(this::printStackTrace).start();
            Thread.sleep(100);
            System.err.println("retrying");
        }
    }

    public static void main(String[] args) throws Exception {
        new Failure().retry();
    }
}
