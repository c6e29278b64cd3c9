package interleaf.vm;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** What a thread brings to an Exchanger, and what it takes away. */
public final class Offer {
    public final Object item;
    public volatile Object reply;
    private final CountDownLatch accepted = new CountDownLatch(1);

    public Offer(Object item) {
        this.item = item;
    }

    public void accept(Object reply) {
        this.reply = reply;
        accepted.countDown();
    }

    /** False after a timeout. */
    public boolean await(long nanos) throws InterruptedException {
        if (nanos != Vm.FOREVER) {
            return accepted.await(nanos, TimeUnit.NANOSECONDS);
        }
        accepted.await();
        return true;
    }
}
