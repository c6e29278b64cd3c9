package overlay.java.security;

import interleaf.vm.Host;
import java.security.SecureRandom;
import java.security.SecureRandomParameters;

/** As repeatable as any other generator without a seed. */
public class SecureRandom_ {
    static {}

    private void $init() {}
    private void $init(byte[] seed) {}
    public void setSeed(long seed) {}
    public void setSeed(byte[] seed) {}
    public void reseed() {}
    public void reseed(SecureRandomParameters parameters) {}
    public SecureRandomParameters getParameters() { return null; }
    public void nextBytes(byte[] bytes, SecureRandomParameters parameters) { nextBytes(bytes); }

    public static SecureRandom getInstance(String algorithm) {
        return new SecureRandom();
    }

    public static SecureRandom getInstanceStrong() {
        return new SecureRandom();
    }

    public void nextBytes(byte[] bytes) {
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
