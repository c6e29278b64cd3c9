package org.junit.platform.launcher;

public class TestPlan {
    public native java.util.Set<TestIdentifier> getRoots();
    public native java.util.Set<TestIdentifier> getChildren(TestIdentifier parent);
}
