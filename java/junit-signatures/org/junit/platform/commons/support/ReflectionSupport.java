package org.junit.platform.commons.support;

public final class ReflectionSupport {
    public static native java.util.Optional<java.lang.reflect.Method> findMethod(Class<?> type, String name, String parameters);
}
