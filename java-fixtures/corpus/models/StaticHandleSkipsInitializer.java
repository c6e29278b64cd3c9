// expect: exception
// java: 11
// jdk: 11 17 21
// An access through a static VarHandle does not wait for the initialiser that made the handle.
import java.lang.invoke.*;

public class StaticHandleSkipsInitializer {
    static class Config {
        static int size;

        static {
            try {
                check(MethodHandles.lookup().findStaticVarHandle(Config.class, "size", int.class));
                Thread.sleep(200);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
            size = 1;
        }
    }

    static void check(VarHandle size) {
        new Thread(() -> {
            assert (int) size.getVolatile() == 1;
        }).start();
    }

    public static void main(String[] args) {
        new Config();
    }
}
