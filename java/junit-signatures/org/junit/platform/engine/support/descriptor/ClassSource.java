package org.junit.platform.engine.support.descriptor;

public class ClassSource implements org.junit.platform.engine.TestSource {
    public native String getClassName();
}
