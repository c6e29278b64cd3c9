package interleaf.vm;

import java.util.Arrays;
import java.util.zip.Adler32;

/** The stream of an `Inflater` or a `Deflater`. All that the state holds of it is the number of its history. */
public final class Zlib {
    /** A call is given little more input than can fill its output, since each is kept for good. */
    private static final int LEAST_INPUT = 4096;

    private final boolean inflates;
    private final boolean hasHeader;
    private int history;
    private boolean isFinished;
    private final Adler32 checksum = new Adler32();
    /** The checksum of a dictionary that has been asked for or set, until there is data. Otherwise -1. */
    private long dictionary = -1;

    /** These three are about the last call of `process`. */
    public int read;
    public int written;
    public String error;

    private Zlib(int history, boolean inflates, boolean hasHeader) {
        this.history = history;
        this.inflates = inflates;
        this.hasHeader = hasHeader;
    }

    private static native int newInflater(boolean hasHeader);
    private static native int newDeflater(boolean hasHeader, int level);
    private static native int withDictionary(int history, byte[] dictionary);
    private static native int withLevel(int history, int level);
    private static native int withInput(int history, byte[] input, int room, int flush);
    private static native int inputRead(int history);
    private static native byte[] output(int history);
    private static native boolean isFinished(int history);
    private static native long wantedDictionary(int history);
    private static native String error(int history);

    public static Zlib inflating(boolean hasHeader) {
        return new Zlib(newInflater(hasHeader), true, hasHeader);
    }

    public static Zlib deflating(boolean hasHeader, int level) {
        return new Zlib(newDeflater(hasHeader, level), false, hasHeader);
    }

    public void setLevel(int level) {
        history = withLevel(history, level);
    }

    public void setDictionary(byte[] bytes, int start, int length) {
        int next = withDictionary(history, Arrays.copyOfRange(bytes, start, start + length));
        if (error(next) != null) {
            throw new IllegalArgumentException();
        }
        history = next;
        Adler32 own = new Adler32();
        own.update(bytes, start, length);
        dictionary = own.getValue();
    }

    public int adler() {
        return (int) (dictionary >= 0 ? dictionary : checksum.getValue());
    }

    /** Gives the counts and flags, packed as the JDK's native methods pack them. */
    public long process(byte[] input, int from, int length, byte[] output, int to, int room, int flush) {
        read = written = 0;
        long wanted = -1;
        for (boolean goesOn = !isFinished; goesOn; ) {
            int count = Math.min(length - read, Math.max(room - written, LEAST_INPUT));
            byte[] piece = Arrays.copyOfRange(input, from + read, from + read + count);
            history = withInput(history, piece, room - written, read + count == length ? flush : 0);
            byte[] made = output(history);
            System.arraycopy(made, 0, output, to + written, made.length);
            int taken = inputRead(history);
            if (hasHeader) {
                checksum.update(inflates ? made : piece, 0, inflates ? made.length : taken);
            }
            read += taken;
            written += made.length;
            error = error(history);
            isFinished = isFinished(history);
            wanted = wantedDictionary(history);
            dictionary = wanted;
            goesOn = taken > 0 && read < length && written < room && !isFinished && wanted < 0 && error == null;
        }
        return read | (long) written << 31 | (isFinished ? 1L << 62 : 0) | (wanted >= 0 ? 1L << 63 : 0);
    }
}
