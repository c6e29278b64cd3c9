import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.*;
import java.util.logging.Logger;
import java.util.stream.Collectors;

/** Three threads use the helper of the library that the argument names, between steps of their own. */
public class Helpers {
    enum Color { RED }

    @Deprecated
    static volatile int turn;

    static final Color FIRST = Color.RED;
    static final Map<String, Integer> TABLE = new HashMap<>(Map.of("a", 1));
    static final Random DICE = new Random();
    static final Logger LOG = Logger.getLogger("helpers");

    static Object use(String helper) throws Exception {
        switch (helper) {
            case "nothing": return null;
            case "format": return String.format("%5d %,.2f %s", 1, 1234.5, 0.1);
            case "numbers": return new DecimalFormat("0.0").format(2.25) + new BigDecimal("1.5").pow(2) + new Scanner("7").nextInt();
            case "dates": return new SimpleDateFormat("MMM HH:mm").format(new Date(0)) + LocalDate.EPOCH.format(DateTimeFormatter.ofPattern("yy/MM"));
            case "text": return new String("é".getBytes("UTF-8")).toUpperCase().replaceAll("\\p{L}+", "x");
            case "random": return Math.random() + DICE.nextInt(6) + new Random().nextLong() + UUID.randomUUID().toString();
            case "reflection": return Color.class.getMethod("name").invoke(FIRST) + "" + Color.class.getField("RED").get(null);
            case "annotations": return Helpers.class.getDeclaredField("turn").getAnnotation(Deprecated.class).since();
            case "proxies": return Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, values) -> "").toString();
            case "collections": return TABLE.keySet().stream().collect(Collectors.toList()) + "" + EnumSet.of(Color.valueOf("RED")) + FIRST.hashCode();
            case "properties": return System.getProperty("user.dir") + System.getProperties().size() + System.getenv("PATH");
            case "logging": LOG.info("hello"); return null;
            default: throw new IllegalArgumentException(helper);
        }
    }

    public static void main(String[] args) {
        String helper = args[0];
        for (int i = 1; i <= 3; i++) {
            int own = i;
            new Thread(() -> {
                try {
                    turn = own;
                    use(helper);
                    turn = -own;
                } catch (Exception failure) {
                    throw new IllegalStateException(failure);
                }
            }).start();
        }
    }
}
