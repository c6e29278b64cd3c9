package org.junit.jupiter.api.extension;

public interface TestInstances {
    java.util.List<Object> getAllInstances();
}
