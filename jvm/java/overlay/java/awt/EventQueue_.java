package overlay.java.awt;

import interleaf.vm.EventThread;
import java.lang.reflect.InvocationTargetException;

public class EventQueue_ {
    static {}

    public static void invokeLater(Runnable event) {
        EventThread.post(event);
    }

    public static void invokeAndWait(Runnable event) throws InterruptedException, InvocationTargetException {
        EventThread.postAndWait(event);
    }

    public static boolean isDispatchThread() {
        return EventThread.isCurrent();
    }
}
