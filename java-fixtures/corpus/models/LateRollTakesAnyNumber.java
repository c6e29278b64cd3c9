// expect: exception
// java: 11
// A roll can be any number, however many draws have come before it.
import java.util.*;

public class LateRollTakesAnyNumber {
    public static void main(String[] args) throws Exception {
        Random random = new Random();
        random.nextBytes(new byte[100]);
        assert random.nextInt(16) != 3 || random.nextInt(1000) != 999;
    }
}
