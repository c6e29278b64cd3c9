package org.junit.jupiter.api.extension;

public interface ExtensionContext {
    String getUniqueId();
    String getDisplayName();
    java.util.Optional<ExtensionContext> getParent();
    java.util.Optional<java.lang.reflect.Method> getTestMethod();
    Class<?> getRequiredTestClass();
}
