package org.junit.jupiter.api.extension;

public interface ExtensionContext {
    TestInstances getRequiredTestInstances();
}
