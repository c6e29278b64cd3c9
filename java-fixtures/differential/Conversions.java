// java: 11
// Every kind of value, passed to every type of variable by reflection and by a method handle.

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

public class Conversions {
    static boolean z;
    static byte b;
    static char c;
    static short s;
    static int i;
    static long j;
    static float f;
    static double d;
    static Number number;

    public static void main(String[] args) throws Exception {
        Object[] values = {true, (byte) -3, '\uffff', (short) -300, -70_000, Long.MIN_VALUE + 1, 1.5f, -2.5e300, "text", null};
        for (Field field : Conversions.class.getDeclaredFields()) {
            Class<?> type = field.getType();
            Object array = Array.newInstance(type, 1);
            for (Object value : values) {
                Show.all(type, value);
                Show.attempts(
                        () -> { field.set(null, value); return field.get(null); },
                        () -> { Array.set(array, 0, value); return Array.get(array, 0); },
                        () -> MethodHandles.identity(type).invoke(value));
            }
            Show.attempts(() -> field.getShort(null), () -> field.getFloat(null), () -> Array.getInt(array, 0), () -> Array.getDouble(array, 0),
                    () -> (long) MethodHandles.zero(type).invoke(), () -> (Comparable<?>) MethodHandles.zero(type).invoke());
        }
    }
}
