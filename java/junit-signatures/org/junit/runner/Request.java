package org.junit.runner;

public abstract class Request {
    public static native Request aClass(Class<?> type);
    public native Request filterWith(Description test);
    public abstract Runner getRunner();
}
