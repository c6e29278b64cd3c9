// expect: exception
// java: 11
// A SHA1PRNG that is seeded before its first draw gives the same token every time.
public class SeededSecureRandomRepeats {
    static long token() throws Exception {
        java.security.SecureRandom random = java.security.SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(1);
        return random.nextLong();
    }

    public static void main(String[] args) throws Exception {
        assert token() != token();
    }
}
