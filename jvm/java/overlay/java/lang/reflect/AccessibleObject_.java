package overlay.java.lang.reflect;

public class AccessibleObject_ {
    boolean override;

    final native void checkAccess(Class<?> caller, Class<?> declarer, Class<?> target, int modifiers) throws IllegalAccessException;
}
