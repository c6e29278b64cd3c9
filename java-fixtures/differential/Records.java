// java: 17
// Records and sealed types, with their reflection and serialization.

import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.random.*;

public class Records {
    sealed interface Shape permits Box, Empty {}

    record Empty() implements Shape {}

    record Box<T>(boolean a, byte b, char c, short d, int e, long f, float g, double h, List<T> rest) implements Shape, Serializable {
        Box {
            rest = rest == null ? List.of() : rest;
        }
    }

    interface Sized {
        default int size(int extra) { return 2 + extra; }
    }

    public static void main(String[] args) throws Exception {
        Box<String> box = new Box<>(true, (byte) -1, 'c', (short) 4, 5, 1L << 40, Float.NaN, -0.0, List.of("x"));
        Box<String> other = new Box<>(true, (byte) -1, 'c', (short) 4, 5, 1L << 40, Float.NaN, 0.0, null);
        Show.all(box, box.hashCode(), box.equals(Serializing.copy(box)), box.equals(other), box.equals(null), new Empty(), new Empty().equals(new Empty()));
        Show.all(Shape.class.isSealed(), Shape.class.getPermittedSubclasses(), Box.class.isRecord(), Box.class.descriptorString());
        for (RecordComponent component : Box.class.getRecordComponents()) {
            Show.all(component, component.getGenericType(), component.getAccessor().invoke(box));
        }
        Field field = Box.class.getDeclaredField("e");
        field.setAccessible(true);
        Sized proxy = (Sized) Proxy.newProxyInstance(Sized.class.getClassLoader(), new Class<?>[] {Sized.class}, InvocationHandler::invokeDefault);
        Show.attempts(() -> { field.set(box, 6); return box; }, () -> proxy.size(3), () -> HexFormat.of().formatHex(new byte[] {-1}),
                () -> RandomGeneratorFactory.of("L64X128MixRandom").create(1).nextInt(), () -> RandomGenerator.getDefault().nextInt(1));
    }
}
