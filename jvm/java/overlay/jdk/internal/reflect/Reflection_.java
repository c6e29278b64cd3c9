package overlay.jdk.internal.reflect;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import overlay.Only;

public class Reflection_ {
    static {}

    public static native Class<?> getCallerClass();

    /** The JDK's own table of the classes that hide their fields would cost every program its setup. */
    @Only(from = 17) public static Field[] filterFields(Class<?> type, Field[] fields) {
        boolean isMember = type == AccessibleObject.class || type == Constructor.class || type == Field.class || type == Method.class;
        return isMember || type == ClassLoader.class || type == Module.class ? new Field[0] : fields;
    }

    @Only(to = 11) public static void registerFieldsToFilter(Class<?> type, String... names) {}
    @Only(to = 11) public static void registerMethodsToFilter(Class<?> type, String... names) {}
    @Only(from = 17) public static void registerFieldsToFilter(Class<?> type, java.util.Set<String> names) {}

    @Only(from = 17) public static void registerMethodsToFilter(Class<?> type, java.util.Set<String> names) {}
}
