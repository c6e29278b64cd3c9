import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Uses most kinds of instruction and constant, so that corrupting its class files reaches them all. */
public class Mutated implements Runnable {
    interface Sized {
        int size();

        default long twice() {
            return 2L * size();
        }
    }

    static class Box implements Sized {
        static final String NAME = "box";
        final Object[] items;
        double weight = 1.5;

        Box(int size) {
            items = new String[size];
        }

        @Override
        public int size() {
            return items.length;
        }
    }

    static long total;
    private final byte[] bytes = {1, 2};
    private Box box;

    @Override
    public synchronized void run() {
        IntFunction<Box> maker = Box::new;
        box = maker.apply(bytes[1]);
        box.items[0] = Box.NAME + box.weight + 'c';
    }

    static int classify(Object value, long[][] table, char[] letters) {
        switch (letters[0]) {
            case 'a':
            case 'b':
            case 'c':
                return value instanceof Sized ? ((Sized) value).size() : -1;
            default:
                return (int) table[1][0]++;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Mutated mutated = new Mutated();
        Thread thread = new Thread(mutated);
        thread.start();
        thread.join();
        Supplier<Sized> sized = () -> mutated.box;
        for (char letter = 'b'; letter < 'e'; letter++) {
            total += classify(sized.get(), new long[2][1], new char[] {letter}) + sized.get().twice();
        }
        try {
            mutated.box.items[1] = Mutated.class;
        } catch (ArrayStoreException expected) {
            total += expected.getMessage().length();
        } finally {
            assert total > 0 : total;
        }
    }
}
