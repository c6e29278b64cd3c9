// expect: ok
// java: 11
// The JDK's immutable values are safe to publish through a race, arrays and all.
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;

public class RacyLibraryValuesAreWhole {
    static Object value;

    static Object make(int kind) {
        switch (kind) {
            case 0: return new BigDecimal("123456789012345678901234567890.5").negate();
            case 1: return Map.of("k\u20ac".toUpperCase(), List.of("x".repeat(3), 2, 3));
            case 2: return LocalDate.of(2020, 2, 29);
            case 3: return new UUID(1, 2);
            default: return String.format("%s-%d", "a", 7).replace('-', '+');
        }
    }

    public static void main(String[] args) {
        new Thread(() -> {
            for (int kind = 0; kind < 5; kind++) value = List.of(kind, make(kind));
        }).start();
        List<?> seen = (List<?>) value;
        assert seen == null || seen.get(1).toString().equals(make((Integer) seen.get(0)).toString());
    }
}
