package interleaf.vm;

import java.util.concurrent.CountedCompleter;
import java.util.concurrent.ForkJoinTask;

/**
 * The tasks queued in a fork/join pool: a deque for each thread that pushes. They are one list, by thread
 * and then by age, so that equal contents are equal states. The pool's lock guards it.
 */
final class TaskQueues {
    private static final class Entry {
        final ForkJoinTask<?> task;
        final long owner;
        Entry next;

        Entry(ForkJoinTask<?> task, long owner, Entry next) {
            this.task = task;
            this.owner = owner;
            this.next = next;
        }
    }

    /** Stands before the first entry. */
    private final Entry head = new Entry(null, 0, null);

    private static long caller() {
        return ((overlay.java.lang.Thread_) (Object) Thread.currentThread()).tid;
    }

    boolean isEmpty() {
        return head.next == null;
    }

    int count(boolean ownOnly) {
        int count = 0;
        for (Entry entry = head.next; entry != null; entry = entry.next) {
            count += !ownOnly || entry.owner == caller() ? 1 : 0;
        }
        return count;
    }

    void push(ForkJoinTask<?> task) {
        Entry before = head;
        while (before.next != null && before.next.owner <= caller()) {
            before = before.next;
        }
        before.next = new Entry(task, caller(), before.next);
    }

    /** The caller's newest task, or its oldest. */
    ForkJoinTask<?> peekOwn(boolean oldest) {
        ForkJoinTask<?> found = null;
        for (Entry entry = head.next; entry != null; entry = entry.next) {
            if (entry.owner == caller() && !(oldest && found != null)) {
                found = entry.task;
            }
        }
        return found;
    }

    /** The oldest task of any one deque, among those that belong to `root` if that is given. */
    ForkJoinTask<?> peekAny(ForkJoinTask<?> root) {
        int options = 0;
        while (victim(root, options) != null) {
            options++;
        }
        return options == 0 ? null : victim(root, options == 1 ? 0 : Vm.choose(options));
    }

    private ForkJoinTask<?> victim(ForkJoinTask<?> root, int skipped) {
        for (Entry before = head; before.next != null; before = before.next) {
            boolean isOldest = before.next.owner != before.owner;
            if (isOldest && (root == null || belongs(before.next.task, root)) && skipped-- == 0) {
                return before.next.task;
            }
        }
        return null;
    }

    static boolean belongs(ForkJoinTask<?> task, ForkJoinTask<?> root) {
        while (task != root && task instanceof CountedCompleter) {
            task = ((CountedCompleter<?>) task).getCompleter();
        }
        return task == root;
    }

    /** Gives the task, or null if it is not there. */
    ForkJoinTask<?> remove(ForkJoinTask<?> task, boolean ownOnly) {
        for (Entry before = head; before.next != null; before = before.next) {
            if (before.next.task == task && (!ownOnly || before.next.owner == caller())) {
                before.next = before.next.next;
                return task;
            }
        }
        return null;
    }
}
