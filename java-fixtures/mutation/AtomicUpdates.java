import java.util.concurrent.atomic.*;

/** One thread makes every kind of atomic update. Split into a get and a set, each must give the same values. */
public class AtomicUpdates {
    volatile int small;
    volatile long large;
    volatile String text = "a";

    public static void main(String[] args) {
        AtomicInteger i = new AtomicInteger(1);
        assert i.getAndIncrement() == 1 && i.incrementAndGet() == 3;
        assert i.getAndDecrement() == 3 && i.decrementAndGet() == 1;
        assert i.getAndAdd(4) == 1 && i.addAndGet(-2) == 3 && i.getAndSet(7) == 3;
        assert i.getAndUpdate(x -> x * 2) == 7 && i.accumulateAndGet(4, (x, y) -> x - y) == 10;
        assert !i.compareAndSet(0, 1) && i.weakCompareAndSetVolatile(10, 2) && i.get() == 2;
        assert i.compareAndExchange(0, 5) == 2 && i.compareAndExchange(2, 6) == 2 && i.get() == 6;

        long big = 1L << 40;
        AtomicLong l = new AtomicLong(big);
        assert l.decrementAndGet() == big - 1 && l.getAndAccumulate(big, (x, y) -> x - y) == big - 1;
        assert !l.compareAndSet(0xffffffffL, 0) && l.compareAndSet(-1, big) && l.get() == big;

        AtomicBoolean b = new AtomicBoolean();
        assert !b.getAndSet(true) && b.compareAndExchange(true, false) && !b.get();

        AtomicIntegerArray ints = new AtomicIntegerArray(2);
        assert ints.addAndGet(1, 3) == 3 && ints.compareAndSet(1, 3, 4) && ints.get(0) == 0 && ints.get(1) == 4;
        AtomicReferenceArray<String> texts = new AtomicReferenceArray<>(new String[] {"a", "b"});
        assert texts.accumulateAndGet(1, "c", String::concat).equals("bc") && texts.get(1).equals("bc");

        AtomicUpdates fields = new AtomicUpdates();
        assert AtomicIntegerFieldUpdater.newUpdater(AtomicUpdates.class, "small").incrementAndGet(fields) == 1;
        assert AtomicLongFieldUpdater.newUpdater(AtomicUpdates.class, "large").getAndSet(fields, big) == 0;
        assert AtomicReferenceFieldUpdater.newUpdater(AtomicUpdates.class, String.class, "text").compareAndSet(fields, "a", "b");
        assert fields.small == 1 && fields.large == big && fields.text.equals("b");

        AtomicStampedReference<String> stamped = new AtomicStampedReference<>("a", 1);
        assert !stamped.compareAndSet("a", "b", 0, 2) && stamped.compareAndSet("a", "b", 1, 2) && stamped.getStamp() == 2;
        AtomicMarkableReference<String> marked = new AtomicMarkableReference<>("a", false);
        assert marked.compareAndSet("a", "a", false, true) && marked.isMarked();
    }
}
