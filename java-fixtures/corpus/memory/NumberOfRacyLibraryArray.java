// expect: exception
// java: 11
// A BigInteger is safe to share, but does not answer for the bytes that it is made from.
import java.math.BigInteger;

public class NumberOfRacyLibraryArray {
    static byte[] digits;

    public static void main(String[] args) {
        new Thread(() -> digits = BigInteger.TEN.toByteArray()).start();
        byte[] seen = digits;
        assert seen == null || new BigInteger(seen).intValue() == 10;
    }
}
