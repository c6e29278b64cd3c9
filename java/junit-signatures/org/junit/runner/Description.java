package org.junit.runner;

public class Description {
    public native java.util.ArrayList<Description> getChildren();
    public native String getClassName();
    public native String getMethodName();
}
