package interleaf.vm;

import java.util.Map;
import java.util.Properties;
import java.util.function.BiFunction;
import java.util.function.Function;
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

        @Override public Object put(Object name, Object value) { Vm.changeSetting(); return super.put(name, value); }
        @Override public Object putIfAbsent(Object name, Object value) { Vm.changeSetting(); return super.putIfAbsent(name, value); }
        @Override public void putAll(Map<?, ?> all) { Vm.changeSetting(); super.putAll(all); }
        @Override public Object remove(Object name) { Vm.changeSetting(); return super.remove(name); }
        @Override public boolean remove(Object name, Object value) { Vm.changeSetting(); return super.remove(name, value); }
        @Override public void clear() { Vm.changeSetting(); super.clear(); }
        @Override public Object replace(Object name, Object value) { Vm.changeSetting(); return super.replace(name, value); }
        @Override public boolean replace(Object name, Object old, Object value) { Vm.changeSetting(); return super.replace(name, old, value); }

        @Override
        public void replaceAll(BiFunction<? super Object, ? super Object, ?> rule) {
            Vm.changeSetting();
            super.replaceAll(rule);
        }

        @Override
        public Object compute(Object name, BiFunction<? super Object, ? super Object, ?> rule) {
            Vm.changeSetting();
            return super.compute(name, rule);
        }

        @Override
        public Object computeIfPresent(Object name, BiFunction<? super Object, ? super Object, ?> rule) {
            Vm.changeSetting();
            return super.computeIfPresent(name, rule);
        }

        @Override
        public Object computeIfAbsent(Object name, Function<? super Object, ?> rule) {
            Vm.changeSetting();
            return super.computeIfAbsent(name, rule);
        }

        @Override
        public Object merge(Object name, Object value, BiFunction<? super Object, ? super Object, ?> rule) {
            Vm.changeSetting();
            return super.merge(name, value, rule);
        }
    }
}
