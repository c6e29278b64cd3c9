package overlay.java.util.zip;

import overlay.Added;

public class Adler32_ {
    @Added private static final int MODULUS = 65521;

    private static int update(int adler, int value) {
        int sum = ((adler & 0xFFFF) + (value & 0xFF)) % MODULUS;
        return ((adler >>> 16) + sum) % MODULUS << 16 | sum;
    }

    private static int updateBytes(int adler, byte[] bytes, int start, int count) {
        for (int i = 0; i < count; i++) {
            adler = update(adler, bytes[start + i]);
        }
        return adler;
    }
}
