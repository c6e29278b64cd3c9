package overlay.java.lang;

import interleaf.vm.Hooks;
import interleaf.vm.Host;
import interleaf.vm.Meta;
import interleaf.vm.Vm;

public class Runtime_ {
    public void exit(int status) {
        Vm.checkExit(status);
        Hooks.exit();
    }

    public void halt(int status) {
        Vm.checkExit(status);
        Vm.halt();
    }

    public void addShutdownHook(Thread hook) {
        Class<?> type = hook.getClass();
        Hooks.add(hook, type == Thread.class || Vm.isVirtual(hook) || Meta.isOnClassPath(type));
    }

    public boolean removeShutdownHook(Thread hook) {
        return Hooks.remove(hook);
    }

    /** The JDK's libraries are taken as loaded. A native method that nothing stands in for says so itself. */
    void loadLibrary0(Class<?> caller, String name) {
        if (Meta.isOnClassPath(caller)) {
            throw Host.unsupported("the native library " + name + " cannot be loaded. Replace its methods by a plain Java model.");
        }
    }

    void load0(Class<?> caller, String path) {
        loadLibrary0(caller, path);
    }
}
