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
        Table all = new Table();
        for (String name : Host.propertyNames()) {
            all.fill(name, Host.property(name));
        }
        return all;
    }

    /** The program may keep the table, and change it later. */
    @SuppressWarnings("serial")
    private static final class Table extends Properties {
        void fill(String name, String value) {
            super.put(name, value);
        }

        @Override
        public Object put(Object name, Object value) {
            Vm.changeSetting();
            return super.put(name, value);
        }
    }
}
