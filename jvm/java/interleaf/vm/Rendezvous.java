package interleaf.vm;

/** A SynchronousQueue's waiters: all givers or all takers, served oldest first if fair and else newest. */
public final class Rendezvous {
    private static final class Waiter {
        final Object offered;
        /** The item, once it has changed hands. */
        volatile Object result;
        Waiter next;

        Waiter(Object offered) {
            this.offered = offered;
        }
    }

    private final boolean isFair;
    private final Waiter head = new Waiter(null);

    public Rendezvous(boolean isFair) {
        this.isFair = isFair;
    }

    /** Gives `item`, or takes one if that is null. The result is the item, or null if nobody waits for that. */
    public synchronized Object meetNow(Object item) {
        Waiter first = head.next;
        if (first == null || (first.offered == null) == (item == null)) {
            return null;
        }
        head.next = first.next;
        first.next = null;
        return first.result = item != null ? item : first.offered;
    }

    public Object meet(Object item, long nanos) throws InterruptedException {
        Waits.checkInterrupt();
        Waiter own = new Waiter(item);
        synchronized (this) {
            Object passed = meetNow(item);
            if (passed != null || nanos == 0) {
                return passed;
            }
            Waiter before = isFair ? before(null) : head;
            own.next = before.next;
            before.next = own;
        }
        WorkStealing pool = Vm.jdkRelease() >= 17 ? WorkStealing.beginBlocking() : null;
        int wake = Vm.awaitResult(own, true, nanos);
        WorkStealing.endBlocking(pool);
        if (wake != Vm.DONE && withdraw(own)) {
            Waits.succeeded(wake);
        }
        return own.result;
    }

    private synchronized boolean withdraw(Waiter waiter) {
        Waiter before = before(waiter);
        if (before != null) {
            before.next = waiter.next;
        }
        return before != null;
    }

    private Waiter before(Waiter waiter) {
        Waiter before = head;
        while (before != null && before.next != waiter) {
            before = before.next;
        }
        return before;
    }
}
