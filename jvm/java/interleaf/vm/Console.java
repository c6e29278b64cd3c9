package interleaf.vm;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Formatter;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;

/** System.out and System.err. They keep no text, so printing splits no states. No constructor runs. */
public final class Console extends PrintStream {
    private Console() {
        super((OutputStream) null);
    }

    /** These releases have a lock of their own, which the program cannot take. */
    private static final int FIRST_WITH_LOCK = 19, LAST_WITH_LOCK = 23;

    public Object lock;
    private boolean isClosed, hasLostText;

    public static PrintStream create() {
        Console console = Vm.allocate(Console.class);
        console.lock = Vm.jdkRelease() >= FIRST_WITH_LOCK && Vm.jdkRelease() <= LAST_WITH_LOCK ? new Object() : console;
        return console;
    }

    private void emit(String text, boolean endsLine) {
        if (Vm.isLockedByProgram(lock)) {
            ReentrantLock queue = enqueue();
            synchronized (lock) {
                printUnlessClosed(text, endsLine);
            }
            leave(queue);
        } else {
            printUnlessClosed(text, endsLine);
        }
    }

    private void printUnlessClosed(String text, boolean endsLine) {
        if (isClosed) {
            hasLostText = true;
        } else {
            Vm.print(text, endsLine);
        }
    }

    private static final class Queues {
        static final ReentrantLock OUT = new ReentrantLock(), ERR = new ReentrantLock();
    }

    /** A thread parks while it waits for the JDK's own lock, which matters if the program uses its permit. */
    private ReentrantLock enqueue() {
        if (lock == this || !Vm.hasQueue(lock)) {
            return null;
        }
        ReentrantLock queue = this == System.err ? Queues.ERR : Queues.OUT;
        queue.lock();
        return queue;
    }

    private static void leave(ReentrantLock queue) {
        if (queue != null) {
            queue.unlock();
        }
    }

    public Charset charset() { return StandardCharsets.UTF_8; }

    @Override
    public void flush() {
        if (Vm.isLockedByProgram(lock)) {
            synchronized (lock) {}
        }
    }

    @Override
    public void close() {
        synchronized (lock) {
            isClosed = true;
        }
    }

    @Override
    public boolean checkError() {
        flush();
        return hasLostText;
    }

    @Override public void write(int value) { write(new byte[] {(byte) value}, 0, 1); }
    @Override public void write(byte[] bytes, int start, int count) { print(new String(bytes, start, count, charset())); }

    @Override public void println() { emit("", true); }
    @Override public void print(String text) { emit(text, false); }
    @Override public void println(String text) { emit(text, true); }
    @Override public void print(boolean value) { emit(String.valueOf(value), false); }
    @Override public void println(boolean value) { emit(String.valueOf(value), true); }
    @Override public void print(char value) { emit(String.valueOf(value), false); }
    @Override public void println(char value) { emit(String.valueOf(value), true); }
    @Override public void print(int value) { emit(String.valueOf(value), false); }
    @Override public void println(int value) { emit(String.valueOf(value), true); }
    @Override public void print(long value) { emit(String.valueOf(value), false); }
    @Override public void println(long value) { emit(String.valueOf(value), true); }
    @Override public void print(float value) { emit(String.valueOf(value), false); }
    @Override public void println(float value) { emit(String.valueOf(value), true); }
    @Override public void print(double value) { emit(String.valueOf(value), false); }
    @Override public void println(double value) { emit(String.valueOf(value), true); }
    @Override public void print(char[] value) { emit(String.valueOf(value), false); }
    @Override public void println(char[] value) { emit(String.valueOf(value), true); }
    @Override public void print(Object value) { emit(Objects.requireNonNull(String.valueOf(value)), false); }
    @Override public void println(Object value) { emit(String.valueOf(value), true); }

    @Override
    public PrintStream format(String format, Object... values) {
        return format(Locale.getDefault(Locale.Category.FORMAT), format, values);
    }

    /** Values are turned into text under the lock, which matters if that can run the program's code. */
    @Override
    public PrintStream format(Locale locale, String format, Object... values) {
        if (values == null || arePlain(values)) {
            return append(String.format(locale, format, values));
        }
        ReentrantLock queue = enqueue();
        try {
            synchronized (lock) {
                new Formatter(this).format(locale, format, values);
            }
        } finally {
            leave(queue);
        }
        return this;
    }

    private static boolean arePlain(Object[] values) {
        for (Object value : values) {
            boolean isNumber = value instanceof Integer || value instanceof Long || value instanceof Double || value instanceof Float;
            if (!(value == null || isNumber || value instanceof String || value instanceof Boolean || value instanceof Character)) {
                return false;
            }
        }
        return true;
    }
}
