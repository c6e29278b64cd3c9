package overlay.sun.security.provider;

public final class SecureRandom_ {
    public native void engineSetSeed(byte[] seed);
    public native void engineNextBytes(byte[] bytes);
}
