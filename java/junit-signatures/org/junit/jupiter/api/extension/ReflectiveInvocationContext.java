package org.junit.jupiter.api.extension;

public interface ReflectiveInvocationContext<T extends java.lang.reflect.Executable> {
    T getExecutable();
}
