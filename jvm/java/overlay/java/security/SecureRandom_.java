package overlay.java.security;

import interleaf.vm.Host;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.security.SecureRandomParameters;
import overlay.Added;

/** As repeatable as any other generator without a seed. */
public class SecureRandom_ {
    /** A SHA1PRNG that is seeded before its first draw repeats itself. */
    @Added private boolean takesSeed;
    @Added private overlay.sun.security.provider.SecureRandom_ seeded;

    static {}

    private void $init() {}
    private void $init(byte[] seed) {}
    public void reseed() {}
    public void reseed(SecureRandomParameters parameters) {}
    public SecureRandomParameters getParameters() { return null; }
    public void nextBytes(byte[] bytes, SecureRandomParameters parameters) { nextBytes(bytes); }

    public static SecureRandom getInstance(String algorithm) {
        SecureRandom random = new SecureRandom();
        ((SecureRandom_) (Object) random).takesSeed = algorithm.equalsIgnoreCase("SHA1PRNG");
        return random;
    }

    public void setSeed(long seed) {
        if (seed != 0) {
            setSeed(ByteBuffer.allocate(Long.BYTES).putLong(Long.reverseBytes(seed)).array());
        }
    }

    public void setSeed(byte[] seed) {
        if (takesSeed) {
            seeded = seeded != null ? seeded : new overlay.sun.security.provider.SecureRandom_();
            seeded.engineSetSeed(seed);
        }
    }

    @Added public boolean isUnseeded$() {
        return !takesSeed;
    }

    public static SecureRandom getInstanceStrong() {
        return new SecureRandom();
    }

    public void nextBytes(byte[] bytes) {
        if (seeded != null) {
            seeded.engineNextBytes(bytes);
            return;
        } else if (takesSeed) {
            takesSeed = false;
        }
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Host.random();
        }
    }

    public byte[] generateSeed(int count) {
        byte[] seed = new byte[count];
        nextBytes(seed);
        return seed;
    }

    @Override
    public String toString() {
        return "SecureRandom";
    }
}
