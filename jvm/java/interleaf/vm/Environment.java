package interleaf.vm;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

public final class Environment {
    public static final Map<String, String> VARIABLES = read();

    private Environment() {}

    private static Map<String, String> read() {
        Map<String, String> variables = new HashMap<>();
        String[] texts = Host.environment();
        for (int i = 0; i < texts.length; i += 2) {
            variables.put(texts[i], texts[i + 1]);
        }
        return Collections.unmodifiableMap(variables);
    }
}
