package overlay.java.lang.invoke;

import interleaf.vm.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.WrongMethodTypeException;
import java.util.Objects;

public class CallSite_ {
    private volatile MethodHandle target;

    static {}

    private void $init(MethodHandle first) {
        target = Objects.requireNonNull(first);
    }

    private void $init(MethodType type) {
        target = Handles.of(type, arguments -> {
            throw new IllegalStateException("uninitialized call site");
        });
    }

    final MethodHandle getTargetVolatile() {
        return target;
    }

    final void setTargetNormal(MethodHandle next) {
        if (next.type() != target.type()) {
            throw new WrongMethodTypeException(next + " should be of type " + target.type());
        }
        target = next;
    }

    final void setTargetVolatile(MethodHandle next) {
        setTargetNormal(next);
    }

    final MethodHandle makeDynamicInvoker() {
        return Handles.of(target.type(), arguments -> Handles.callTarget(this, arguments));
    }
}
