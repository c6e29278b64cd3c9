package overlay.java.security;

import interleaf.vm.Host;
import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.security.SecureRandom;
import java.security.SecureRandomParameters;
import java.security.SecureRandomSpi;
import java.security.Security;
import java.util.Objects;
import overlay.Added;

/** As repeatable as any other generator without a seed. */
public class SecureRandom_ {
    @Added private static final String USUAL = "NativePRNG", STRONG = "NativePRNGBlocking", REPEATABLE = "SHA1PRNG";

    private Provider provider;
    private String algorithm;
    /** A SHA1PRNG that is seeded before its first draw repeats itself. */
    @Added private boolean takesSeed;
    @Added private overlay.sun.security.provider.SecureRandom_ seeded;

    static {}

    private void $init() {}
    private void $init(byte[] seed) {}
    public void reseed() { requireDrbg$(); }
    public void reseed(SecureRandomParameters parameters) { check$(parameters); }
    public SecureRandomParameters getParameters() { return null; }
    public void nextBytes(byte[] bytes, SecureRandomParameters parameters) { check$(parameters); nextBytes(bytes); }

    @Added private void check$(SecureRandomParameters parameters) {
        if (parameters == null) {
            throw new IllegalArgumentException("the parameters are null");
        }
        requireDrbg$();
    }

    @Added private void requireDrbg$() {
        if (getAlgorithm().regionMatches(true, 0, USUAL, 0, USUAL.length()) || REPEATABLE.equalsIgnoreCase(algorithm)) {
            throw new UnsupportedOperationException();
        }
    }

    private static native SecureRandom getInstance$original(String algorithm) throws NoSuchAlgorithmException;

    /** The JDK's own algorithms need no search among the providers. */
    public static SecureRandom getInstance(String algorithm) throws NoSuchAlgorithmException {
        for (String own : new String[] {USUAL, STRONG, "NativePRNGNonBlocking", "DRBG", REPEATABLE}) {
            if (algorithm.equalsIgnoreCase(own)) {
                return named$(algorithm);
            }
        }
        return getInstance$original(algorithm);
    }

    @Added private static SecureRandom named$(String algorithm) {
        SecureRandom random = new SecureRandom();
        ((SecureRandom_) (Object) random).name$(algorithm);
        return random;
    }

    @Added private void name$(String algorithm) {
        this.algorithm = algorithm;
        takesSeed = REPEATABLE.equalsIgnoreCase(algorithm);
    }

    private native void $init$original(SecureRandomSpi engine, Provider provider, String algorithm);

    private void $init(SecureRandomSpi engine, Provider provider, String algorithm) {
        $init$original(engine, provider, algorithm);
        name$(algorithm);
    }

    public String getAlgorithm() {
        return algorithm != null ? algorithm : USUAL;
    }

    public final Provider getProvider() {
        return provider != null ? provider : Security.getProvider("SUN");
    }

    public void setSeed(long seed) {
        if (seed != 0) {
            setSeed(ByteBuffer.allocate(Long.BYTES).putLong(Long.reverseBytes(seed)).array());
        }
    }

    public void setSeed(byte[] seed) {
        Objects.requireNonNull(seed);
        if (takesSeed) {
            seeded = seeded != null ? seeded : new overlay.sun.security.provider.SecureRandom_();
            seeded.engineSetSeed(seed);
        }
    }

    @Added public boolean isUnseeded$() {
        return !takesSeed;
    }

    public static SecureRandom getInstanceStrong() {
        return named$(STRONG);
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
