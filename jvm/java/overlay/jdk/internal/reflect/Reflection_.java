package overlay.jdk.internal.reflect;

public class Reflection_ {
    static {}

    public static native Class<?> getCallerClass();

    public static void registerFieldsToFilter(Class<?> type, java.util.Set<String> names) {}

    public static void registerMethodsToFilter(Class<?> type, java.util.Set<String> names) {}
}
