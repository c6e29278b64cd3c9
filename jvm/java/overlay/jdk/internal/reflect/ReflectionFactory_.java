package overlay.jdk.internal.reflect;

import java.lang.reflect.Constructor;
import overlay.java.lang.reflect.Constructor_;

public class ReflectionFactory_ {
    private Constructor<?> generateConstructor(Class<?> type, Constructor<?> ancestors) {
        ((Constructor_) (Object) ancestors).instantiates = type;
        ancestors.setAccessible(true);
        return ancestors;
    }
}
