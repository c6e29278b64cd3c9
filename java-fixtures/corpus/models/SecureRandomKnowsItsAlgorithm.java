// expect: ok
// java: 11
// A generator has a name and a provider, and an unknown name is refused.
import java.security.*;

public class SecureRandomKnowsItsAlgorithm {
    public static void main(String[] args) throws Exception {
        SecureRandom first = SecureRandom.getInstance("SHA1PRNG");
        SecureRandom second = SecureRandom.getInstance("SHA1PRNG", "SUN");
        assert first.getAlgorithm().equals("SHA1PRNG") && first.getProvider() == second.getProvider();
        first.setSeed(7);
        second.setSeed(7);
        assert first.nextLong() == second.nextLong();
        try {
            SecureRandom.getInstance("SHA256PRNG");
            assert false;
        } catch (NoSuchAlgorithmException expected) {
            return;
        }
    }
}
