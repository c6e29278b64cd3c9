// expect: ok
// java: 11
// The same line of the JDK makes a racy array and a string's bytes. Only the array can be stale.
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

public class RacyStringBesideRacyBytes {
    static byte[] bytes;
    static String text;
    static BigInteger number;

    public static void main(String[] args) {
        new Thread(() -> {
            bytes = Arrays.copyOfRange(new byte[] {'a', 'b'}, 0, 1);
            text = new StringBuilder("ab").append('c').toString();
            number = new BigInteger(new byte[] {1, 0}).shiftLeft(40);
        }).start();
        byte[] seenBytes = bytes;
        String seen = text;
        BigInteger seenNumber = number;
        assert seenBytes == null || new String(seenBytes, StandardCharsets.ISO_8859_1).length() == 1;
        assert seen == null || seen.equals("abc") && new StringBuilder(seen).indexOf("c") == 2;
        assert seenNumber == null || seenNumber.longValue() == 1L << 48;
    }
}
