// expect: ok
// java: 11
// Whichever thread first needs a class of a loader, it is defined and initialised once, in every execution.
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.IntSupplier;

public class LoadedByEitherThread extends ClassLoader {
    public static class Plugin implements IntSupplier {
        public int getAsInt() {
            return Counter.next();
        }
    }

    public static class Counter {
        private static int count = 10;

        public static synchronized int next() {
            return ++count;
        }
    }

    private int defined;

    LoadedByEitherThread() {
        super(null);
    }

    @Override
    protected Class<?> findClass(String name) {
        defined++;
        try (InputStream file = getSystemResourceAsStream(name + ".class")) {
            byte[] bytes = file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    public static void main(String[] args) throws Exception {
        LoadedByEitherThread loader = new LoadedByEitherThread();
        IntSupplier plugin = (IntSupplier) loader.loadClass("LoadedByEitherThread$Plugin").getConstructor().newInstance();
        Thread other = new Thread(plugin::getAsInt);
        other.start();
        plugin.getAsInt();
        other.join();
        assert plugin.getAsInt() == 13 && Counter.next() == 11 && loader.defined == 2;
    }
}
