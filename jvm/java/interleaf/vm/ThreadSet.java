package interleaf.vm;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;

/** A concurrent set of threads in which each operation is one step, and nothing records past members. */
public final class ThreadSet extends AbstractSet<Thread> {
    private Thread[] threads = {};

    @Override
    public synchronized boolean add(Thread thread) {
        Thread[] more = new Thread[threads.length + 1];
        System.arraycopy(threads, 0, more, 0, threads.length);
        more[threads.length] = thread;
        threads = more;
        return true;
    }

    @Override
    public synchronized boolean remove(Object thread) {
        int index = Arrays.asList(threads).indexOf(thread);
        if (index >= 0) {
            Thread[] fewer = new Thread[threads.length - 1];
            System.arraycopy(threads, 0, fewer, 0, index);
            System.arraycopy(threads, index + 1, fewer, index, fewer.length - index);
            threads = fewer;
        }
        return index >= 0;
    }

    @Override
    public synchronized int size() {
        return threads.length;
    }

    @Override
    public synchronized Iterator<Thread> iterator() {
        return Arrays.asList(Orders.byHash(threads)).iterator();
    }
}
