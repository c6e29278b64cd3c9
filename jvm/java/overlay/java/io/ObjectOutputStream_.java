package overlay.java.io;

import java.nio.ByteBuffer;

/** These are native in JDK 11. */
public class ObjectOutputStream_ {
    private static void floatsToBytes(float[] source, int from, byte[] target, int to, int count) {
        ByteBuffer.wrap(target, to, count * Float.BYTES).asFloatBuffer().put(source, from, count);
    }

    private static void doublesToBytes(double[] source, int from, byte[] target, int to, int count) {
        ByteBuffer.wrap(target, to, count * Double.BYTES).asDoubleBuffer().put(source, from, count);
    }
}
