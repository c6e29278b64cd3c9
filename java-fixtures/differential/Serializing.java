// java: 11
// Objects survive serialization, and give the same bytes.

import java.io.*;
import java.math.*;
import java.time.*;
import java.util.*;
import java.util.function.*;

public class Serializing {
    static class Plain {
        int made = 1;
    }

    static class Item extends Plain implements Serializable {
        static final List<String> LOG = new ArrayList<>();
        final String name;
        transient int skipped = 5;
        double[] weights = {0.5, -1};
        float[] sizes = {2};
        Item next = this;

        Item(String name) { this.name = name; made = 2; }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            LOG.add("read " + name);
        }
    }

    static byte[] bytes(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws IOException, ClassNotFoundException {
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes(value))).readObject();
    }

    public static void main(String[] args) throws Exception {
        Item item = copy(new Item("first"));
        Show.all(item.name, item.made, item.skipped, item.weights, item.sizes, item.next == item, Item.LOG, Arrays.hashCode(bytes(item)));
        Show.all(copy(new HashMap<>(Map.of(1, List.of('c', 2L)))), copy(new BigDecimal("1.50")), copy(LocalDate.EPOCH), copy(Thread.State.NEW), copy(int[].class));
        Show.all(copy(new IllegalStateException("kept")).getMessage(), copy(new Random(7)).nextInt());
        int offset = item.made;
        Show.attempts(() -> bytes(new Plain()), () -> copy((IntUnaryOperator & Serializable) x -> x + offset).applyAsInt(2));
    }
}
