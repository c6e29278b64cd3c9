package overlay.sun.awt;

import interleaf.vm.Vm;
import java.beans.PropertyChangeListener;
import java.util.HashMap;
import java.util.Map;

/** Swing keeps its timer thread and the pool of its workers here. There is one context, and it has no toolkit. */
public class AppContext_ {
    private static AppContext_ mainAppContext;

    private Map<Object, Object> table;
    private ThreadGroup threadGroup;

    static {
        AppContext_ only = Vm.allocate(AppContext_.class);
        only.table = new HashMap<>();
        only.threadGroup = Vm.self().getThreadGroup();
        mainAppContext = only;
    }

    public static AppContext_ getAppContext() {
        return mainAppContext;
    }

    public boolean isDisposed() {
        return false;
    }

    /** Only the disposal of the context is ever announced. */
    public void addPropertyChangeListener(String property, PropertyChangeListener listener) {}
}
