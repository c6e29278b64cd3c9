package overlay.jdk.internal.reflect;

public interface FieldAccessor_ {
    Object get(Object holder);
    void set(Object holder, Object value) throws IllegalAccessException;
}
