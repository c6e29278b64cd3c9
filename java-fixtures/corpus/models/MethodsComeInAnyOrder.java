// expect: exception
// java: 11
// Reflection does not give methods in the order of the source.
import java.lang.reflect.Method;

public class MethodsComeInAnyOrder {
    interface Steps {
        void open();
        void load();
        void close();
    }

    public static void main(String[] args) throws Exception {
        Method first = Steps.class.getDeclaredMethods()[0];
        assert first.getName().equals("open");
    }
}
