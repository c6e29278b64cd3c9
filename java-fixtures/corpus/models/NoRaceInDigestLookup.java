// expect: ok
// java: 11
// options: +listener=.listener.PreciseRaceDetector
// Each thread gets a digest of its own; the provider's cache of constructors races on purpose.
public class NoRaceInDigestLookup {
    static void digest() {
        try {
            java.security.MessageDigest.getInstance("SHA-256");
        } catch (java.security.NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        new Thread(NoRaceInDigestLookup::digest).start();
        digest();
    }
}
