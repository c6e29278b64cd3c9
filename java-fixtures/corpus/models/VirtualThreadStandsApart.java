// expect: ok
// java: 21
// Starting a virtual thread takes no monitor, and no list of threads has it.
import java.util.concurrent.*;

public class VirtualThreadStandsApart {
    public static void main(String[] args) throws Exception {
        Semaphore end = new Semaphore(0);
        Thread virtual = Thread.ofVirtual().unstarted(end::acquireUninterruptibly);
        Thread starter = new Thread(virtual::start);
        synchronized (virtual) {
            starter.start();
            starter.join();
        }
        assert !Thread.getAllStackTraces().containsKey(virtual);
        end.release();
    }
}
