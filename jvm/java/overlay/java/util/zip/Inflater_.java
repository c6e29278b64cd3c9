package overlay.java.util.zip;

import interleaf.vm.Zlib;
import java.util.zip.DataFormatException;
import overlay.Added;

/** What stands for the address of the native stream only says whether the data has a header. */
public class Inflater_ {
    @Added private static final long WITH_HEADER = 1;
    @Added private static final long RAW = 2;

    private final Inflater$InflaterZStreamRef_ zsRef;
    private int inputConsumed;
    private int outputConsumed;
    @Added private Zlib stream;

    private Inflater_() {
        zsRef = null;
    }

    private native void ensureOpen();
    private native void reset$original();
    private native void setDictionary$original(byte[] bytes, int start, int length);

    private static long init(boolean isRaw) { return isRaw ? RAW : WITH_HEADER; }
    private static void setDictionary(long address, byte[] bytes, int start, int length) {}
    private static void reset(long address) {}
    private static void end(long address) {}

    @Added private Zlib stream() {
        ensureOpen();
        return stream != null ? stream : (stream = Zlib.inflating(zsRef.address() == WITH_HEADER));
    }

    private long inflateBytesBytes(long address, byte[] input, int from, int length, byte[] output, int to, int room)
            throws DataFormatException {
        long result = stream().process(input, from, length, output, to, room, 0);
        if (stream.error != null) {
            inputConsumed = stream.read;
            outputConsumed = stream.written;
            throw new DataFormatException(stream.error);
        }
        return result;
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

class Inflater$InflaterZStreamRef_ {
    native long address();
}
