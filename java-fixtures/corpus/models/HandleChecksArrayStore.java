// expect: exception
// java: 11
// A VarHandle checks a stored element against the array's own type.
import java.lang.invoke.*;

public class HandleChecksArrayStore {
    public static void main(String[] args) {
        Object[] names = new String[1];
        MethodHandles.arrayElementVarHandle(Object[].class).setVolatile(names, 0, (Object) 1);
    }
}
