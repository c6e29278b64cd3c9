package interleaf.vm;

/** Whether the value of a pattern switch matches a constant label. */
final class Labels {
    private Labels() {}

    static boolean isNumber(Object value, int label) {
        return value instanceof Number ? ((Number) value).intValue() == label
                : value instanceof Character && (Character) value == label;
    }

    static boolean isText(Object value, String label) {
        return label.equals(value);
    }

    static boolean isNamed(Object value, String name) {
        return ((Enum<?>) value).name().equals(name);
    }

    static boolean isConstant(Object value, String type, String name) {
        return value instanceof Enum && ((Enum<?>) value).getDeclaringClass().getName().equals(type) && isNamed(value, name);
    }
}
