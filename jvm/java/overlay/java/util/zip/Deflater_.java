package overlay.java.util.zip;

import interleaf.vm.Zlib;
import overlay.Added;

/** What stands for the address of the native stream only says whether the data has a header. */
public class Deflater_ {
    @Added private static final long WITH_HEADER = 1;
    @Added private static final long RAW = 2;

    private final Deflater$DeflaterZStreamRef_ zsRef;
    private int level;
    @Added private Zlib stream;

    private Deflater_() {
        zsRef = null;
    }

    private native void ensureOpen();
    private native void reset$original();
    private native void setDictionary$original(byte[] bytes, int start, int length);

    private static long init(int level, int strategy, boolean isRaw) { return isRaw ? RAW : WITH_HEADER; }
    private static void setDictionary(long address, byte[] bytes, int start, int length) {}
    private static void reset(long address) {}
    private static void end(long address) {}

    @Added private Zlib stream() {
        ensureOpen();
        return stream != null ? stream : (stream = Zlib.deflating(zsRef.address() == WITH_HEADER, level));
    }

    private long deflateBytesBytes(
            long address, byte[] input, int from, int length, byte[] output, int to, int room, int flush, int newSettings) {
        if (newSettings != 0 && stream != null) {
            stream.setLevel(level);
        }
        return stream().process(input, from, length, output, to, room, flush);
    }

    public void setDictionary(byte[] bytes, int start, int length) {
        synchronized (zsRef) {
            setDictionary$original(bytes, start, length);
            stream().setDictionary(bytes, start, length);
        }
    }

    public void setDictionary(java.nio.ByteBuffer dictionary) {
        byte[] bytes = new byte[dictionary.remaining()];
        dictionary.get(bytes);
        setDictionary(bytes, 0, bytes.length);
    }

    public int getAdler() {
        synchronized (zsRef) {
            return stream().adler();
        }
    }

    public void reset() {
        synchronized (zsRef) {
            reset$original();
            stream = null;
        }
    }
}

class Deflater$DeflaterZStreamRef_ {
    native long address();
}
