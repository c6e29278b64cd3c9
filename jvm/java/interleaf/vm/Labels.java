package interleaf.vm;

/** Whether the value of a pattern switch matches a constant label. */
public final class Labels {
    private Labels() {}

    public static boolean isNumber(Object value, int label) {
        return value instanceof Number ? ((Number) value).intValue() == label
                : value instanceof Character && (Character) value == label;
    }

    public static boolean isText(Object value, String label) {
        return label.equals(value);
    }

    public static boolean isNamed(Object value, String name) {
        return ((Enum<?>) value).name().equals(name);
    }

    public static boolean isConstant(Object value, String type, String name) {
        return value instanceof Enum && ((Enum<?>) value).getDeclaringClass().getName().equals(type) && isNamed(value, name);
    }
}
