package org.junit.jupiter.api.extension;

public interface InvocationInterceptor extends Extension {
    interface Invocation<T> {
        T proceed() throws Throwable;
        void skip();
    }
}
