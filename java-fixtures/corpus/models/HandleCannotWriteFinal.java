// expect: exception
// java: 11
// A VarHandle for a final field only reads.
import java.lang.invoke.*;

public class HandleCannotWriteFinal {
    final Object value = new Object();

    public static void main(String[] args) throws Exception {
        VarHandle handle = MethodHandles.lookup().findVarHandle(HandleCannotWriteFinal.class, "value", Object.class);
        handle.setVolatile(new HandleCannotWriteFinal(), "other");
    }
}
