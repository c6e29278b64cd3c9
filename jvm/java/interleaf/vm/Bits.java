package interleaf.vm;

/** Converts between boxed primitives and their bits. A type is the first character of its descriptor. */
public final class Bits {
    private Bits() {}

    public static char typeOf(Class<?> type) {
        if (!type.isPrimitive()) {
            return 'L';
        }
        return type == long.class ? 'J' : type == boolean.class ? 'Z' : (char) (type.getName().charAt(0) - 'a' + 'A');
    }

    public static Object box(char type, long bits) {
        switch (type) {
            case 'Z': return bits != 0;
            case 'B': return (byte) bits;
            case 'C': return (char) bits;
            case 'S': return (short) bits;
            case 'I': return (int) bits;
            case 'J': return bits;
            case 'F': return Float.intBitsToFloat((int) bits);
            default: return Double.longBitsToDouble(bits);
        }
    }

    /** Whether unboxing and widening lead from a value to a primitive type. */
    public static boolean fits(char type, Object value) {
        String targets = value instanceof Integer ? "IJFD"
                : value instanceof Long ? "JFD"
                : value instanceof Boolean ? "Z"
                : value instanceof Double ? "D"
                : value instanceof Float ? "FD"
                : value instanceof Character ? "CIJFD"
                : value instanceof Short ? "SIJFD"
                : value instanceof Byte ? "BSIJFD" : "";
        return targets.indexOf(type) >= 0;
    }

    /** The bits as a register holds them. */
    public static long unbox(char type, Object value) {
        if (!fits(type, value)) {
            throw new ClassCastException("Cannot convert " + value.getClass().getName());
        }
        if (type == 'Z') {
            return (Boolean) value ? 1 : 0;
        }
        Number number = value instanceof Character ? (Number) (int) (Character) value : (Number) value;
        switch (type) {
            case 'J': return number.longValue();
            case 'D': return Double.doubleToRawLongBits(number.doubleValue());
            case 'F': return Integer.toUnsignedLong(Float.floatToRawIntBits(number.floatValue()));
            default: return Integer.toUnsignedLong(number.intValue());
        }
    }
}
