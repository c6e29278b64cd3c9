// expect: ok
// java: 11
// Each digit can be any, but two long tokens are never the same, and each face of a die comes up.
import java.security.SecureRandom;
import java.util.*;

public class RandomTokensDiffer {
    static String token(Random random) {
        StringBuilder digits = new StringBuilder();
        for (int i = 0; i < 16; i++) {
            digits.append(Character.forDigit(random.nextInt(16), 16));
        }
        return digits.toString();
    }

    public static void main(String[] args) throws Exception {
        Random random = new SecureRandom();
        assert !token(random).equals(token(random));
        Set<Integer> faces = new HashSet<>();
        for (int i = 0; i < 200; i++) {
            faces.add(random.nextInt(6));
        }
        assert faces.size() == 6;
    }
}
