// expect: exception
// java: 11
// A loader looks for a class and defines it without a lock, so two threads can both define it.
import java.io.InputStream;

public class LoaderDefinesTwice extends ClassLoader {
    public static class Plugin {}

    private final byte[] file;

    LoaderDefinesTwice(byte[] file) {
        this.file = file;
    }

    void plugin() {
        if (findLoadedClass("LoaderDefinesTwice$Plugin") == null) {
            defineClass(null, file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        try (InputStream file = getSystemResourceAsStream("LoaderDefinesTwice$Plugin.class")) {
            LoaderDefinesTwice loader = new LoaderDefinesTwice(file.readAllBytes());
            new Thread(loader::plugin).start();
            loader.plugin();
        }
    }
}
