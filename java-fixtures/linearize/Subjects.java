// Small classes that each try one rule. Above each stand its status, words that its report must have, and options.
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

// 1 | get() gives 0
class PublishesLate {
    private final AtomicInteger shown = new AtomicInteger();
    private final AtomicBoolean busy = new AtomicBoolean();
    // Only the order in time is wrong: a second raise returns before the first has shown anything.
    public void raise() { if (busy.compareAndSet(false, true)) shown.set(1); }
    public int get() { return shown.get(); }
}
// 1 | stale read
class PlainGetter { private int n; public synchronized void add() { n++; } public int get() { return n; } }
// 0 | no errors detected | +vm.memory_model=sc
class PlainGetterOnOneCore extends PlainGetter { }
// 1 | throws NoSuchElementException
class ChecksThenRemoves {
    private final ConcurrentLinkedQueue<Integer> items = new ConcurrentLinkedQueue<>();
    public void add() { items.add(1); }
    public Integer remove() { return items.isEmpty() ? null : items.remove(); }
}
// 1 | wait for ever
class LocksInTwoOrders {
    private final Object a = new Object(), b = new Object();
    public void one() { synchronized (a) { synchronized (b) { } } }
    public void other() { synchronized (b) { synchronized (a) { } } }
}
// 1 | waits for ever
class CountsItsWaiters {
    private int permits, waiting;
    public synchronized void acquire() throws Exception { waiting++; while (permits == 0) wait(); waiting--; permits--; }
    public synchronized void release() { permits++; if (waiting > 1) notifyAll(); }
}
// 0 | searched whole
class SpinsRightly {
    private final AtomicInteger permits = new AtomicInteger();
    public void release() { permits.incrementAndGet(); }
    public void acquire() { int n; do { n = permits.get(); } while (n == 0 || !permits.compareAndSet(n, n - 1)); }
}
// 1 | NotDeadlockedProperty
class SpinsOnACopy {
    private volatile boolean open;
    public void open() { open = true; }
    public void pass() { boolean seen = open; while (!seen) { } }
}
// 0 | the specification has threads too
class PrefersWriters {
    private int readers, waitingWriters;
    public synchronized void read() throws Exception { while (waitingWriters > 0) wait(); readers = 1; }
    public synchronized void leave() { readers = 0; notifyAll(); }
    public synchronized void write() throws Exception { waitingWriters++; while (readers > 0) wait(); waitingWriters--; notifyAll(); }
}
// 0 | the specification has threads too
class KnowsItsOwner {
    private Thread owner;
    public synchronized boolean claim() { if (owner == null) owner = Thread.currentThread(); return owner == Thread.currentThread(); }
}
// 1 | no order of the calls explains
class OneProducer {
    private final AtomicIntegerArray items = new AtomicIntegerArray(8);
    private volatile int head, tail;
    public void offer(int item) { items.set(tail, item); tail++; }
    public Integer poll() { return head == tail ? null : items.get(head++); }
}
// 0 | searched whole | --single-thread offer,poll
class OneProducerAlone extends OneProducer { }
// 1 | At the start | --specification java.util.ArrayDeque
class StackForAQueue {
    private final ArrayDeque<Integer> items = new ArrayDeque<>();
    public synchronized boolean offer(Integer item) { return items.offer(item); }
    public synchronized Integer poll() { return items.isEmpty() ? (Integer) 0 : items.pollLast(); }
}
// 0 | copy(), add(RED), add(GREEN)
class ReturnsCopies {
    enum Colour { RED, GREEN, BLUE }
    private final List<Colour> items = new ArrayList<>();
    public synchronized Object[] copy() { return new Object[] {new ArrayList<>(items)}; }
    public synchronized ReturnsCopies add(Colour colour) { items.add(colour); return this; }
}
// 1 | bump(7) | +linearize.values.bump=7
class RacesOnSeven { private volatile int n; public int bump(int by) { return by == 7 ? ++n : 0; } }
// 1 | no order of the calls explains | --calls 2 --sample 2000
class RacesLate { private final AtomicInteger calls = new AtomicInteger(); private volatile int n;
    public int bump() { return calls.incrementAndGet() > 3 ? ++n : 0; } }
// 0 | always throws
class AlwaysThrows { public void fail() { throw new IllegalStateException(); } }
// 4 | not deterministic in one thread
class Dice { public int roll() { return ThreadLocalRandom.current().nextInt(6); } }
// 4 | not deterministic in one thread
class Chooses { public boolean pick() { return gov.nasa.jpf.vm.Verify.getBoolean(); } }
// 2 | there are no values for the Runnable of run(Runnable)
class TakesATask { public void run(Runnable task) { } }
// 2 | Give the arguments with --constructor
class NeedsAList { NeedsAList(List<Object> items) { } public void run() { } }
// 2 | throws java.lang.IllegalArgumentException
class NeedsMore { NeedsMore(int size) { if (size < 5) throw new IllegalArgumentException(); } public void run() { } }
// 0 | new NeedsMoreAndGetsIt(5, "a,b") | --constructor 5,"a,b"
class NeedsMoreAndGetsIt extends NeedsMore { NeedsMoreAndGetsIt(int size, String name) { super(size); } }
// 2 | Did you mean run? | --operations rnu
class Misspelt { public void run() { } }
// 1 | Made one at a time
class OwnTextWithAnAt {
    private volatile int n;
    public Ticket next() { return new Ticket(n++); }
    static class Ticket {
        final int id;
        Ticket(int id) { this.id = id; }
        @Override public String toString() { return getClass().getName() + "@" + id; }
    }
}
// 1 | Made one at a time
class ClaimsByFuture {
    private volatile int n;
    public CompletableFuture<Boolean> claim() {
        return n++ == 0 ? CompletableFuture.completedFuture(true) : new CompletableFuture<>();
    }
}
// 0 | no errors detected
class GivesOwnHashes {
    public Object make() { return new Object() { final Object part = new Object(); @Override public int hashCode() { return part.hashCode(); } }; }
}
