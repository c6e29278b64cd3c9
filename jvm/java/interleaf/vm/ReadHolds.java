package interleaf.vm;

import overlay.java.lang.Thread_;

/** Who holds a read lock how often: an immutable list by thread id, so that equal holds are equal states. */
public final class ReadHolds {
    private final long thread;
    private final int count;
    private final ReadHolds next;

    private ReadHolds(long thread, int count, ReadHolds next) {
        this.thread = thread;
        this.count = count;
        this.next = next;
    }

    private static long id(Thread thread) {
        return ((Thread_) (Object) thread).tid;
    }

    /** The holds of one thread, or of all if it is null. */
    public static int of(ReadHolds list, Thread thread) {
        return list == null ? 0 : (thread == null || list.thread == id(thread) ? list.count : 0) + of(list.next, thread);
    }

    public static ReadHolds add(ReadHolds list, Thread thread, int change) {
        if (list == null || list.thread > id(thread)) {
            return new ReadHolds(id(thread), change, list);
        }
        if (list.thread < id(thread)) {
            return new ReadHolds(list.thread, list.count, add(list.next, thread, change));
        }
        return list.count + change == 0 ? list.next : new ReadHolds(list.thread, list.count + change, list.next);
    }
}
