package overlay.jdk.internal.access;

import interleaf.vm.Vm;
import overlay.java.lang.reflect.ReflectAccess_;

public class SharedSecrets_ {
    /** A JDK that has booted has this set before anything asks. It holds no state. */
    public static JavaLangReflectAccess_ getJavaLangReflectAccess() {
        return (JavaLangReflectAccess_) Vm.allocate(ReflectAccess_.class);
    }
}
