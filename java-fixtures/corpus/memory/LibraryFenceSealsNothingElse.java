// expect: exception
// java: 11
// The constructor of Properties makes a fence, on which another object cannot rely.
import java.util.Properties;

public class LibraryFenceSealsNothingElse {
    static LibraryFenceSealsNothingElse instance;
    int port = 80;

    public static void main(String[] args) {
        new Thread(() -> {
            LibraryFenceSealsNothingElse settings = new LibraryFenceSealsNothingElse();
            new Properties();
            instance = settings;
        }).start();
        LibraryFenceSealsNothingElse seen = instance;
        assert seen == null || seen.port == 80;
    }
}
