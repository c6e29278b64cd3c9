package interleaf.vm;

import java.util.Properties;
import overlay.java.lang.System_;

/** Initialising this class gives `System` its table of properties. */
public final class SystemProperties {
    static {
        System_.props = defaults();
    }

    private SystemProperties() {}

    public static Properties defaults() {
        Properties all = new Properties();
        for (String name : Host.propertyNames()) {
            all.setProperty(name, Host.property(name));
        }
        return all;
    }
}
