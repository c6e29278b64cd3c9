// expect: ok
// java: 11
// That fence is there so that a racy reader finds the map and the defaults.
import java.util.Properties;

public class LibraryFenceSealsItsOwn {
    static Properties shared;

    public static void main(String[] args) {
        Properties defaults = new Properties();
        defaults.setProperty("port", "80");
        new Thread(() -> shared = new Properties(defaults)).start();
        Properties seen = shared;
        assert seen == null || seen.getProperty("port").equals("80");
    }
}
