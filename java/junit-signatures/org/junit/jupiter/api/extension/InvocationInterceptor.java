package org.junit.jupiter.api.extension;

public interface InvocationInterceptor extends Extension {
    interface Invocation<T> {
        void skip();
    }
}
