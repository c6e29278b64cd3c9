package overlay.java.nio.charset;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

public class Charset_ {
    private static native Charset lookup$original(String name);

    public static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    /** The others are found under a shared lock. */
    private static Charset lookup(String name) {
        return "UTF-8".equalsIgnoreCase(name) ? StandardCharsets.UTF_8 : lookup$original(name);
    }
}
