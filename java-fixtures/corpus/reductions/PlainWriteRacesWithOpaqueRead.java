// expect: race
// java: 11
// options: +listener=gov.nasa.jpf.listener.PreciseRaceDetector +vm.memory_model=sc
// One plain access is enough for a race. Only two that both have an order count as synchronisation.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class PlainWriteRacesWithOpaqueRead {
    static int value;

    public static void main(String[] args) throws Exception {
        VarHandle handle =
                MethodHandles.lookup().findStaticVarHandle(PlainWriteRacesWithOpaqueRead.class, "value", int.class);
        new Thread(() -> value = 1).start();
        int seen = (int) handle.getOpaque();
    }
}
