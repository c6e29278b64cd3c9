package org.junit.platform.launcher;

public final class TestIdentifier {
    public native String getUniqueId();
    public native String getDisplayName();
    public native boolean isTest();
    public native java.util.Optional<org.junit.platform.engine.TestSource> getSource();
}
