package org.junit.platform.commons.support;

public final class AnnotationSupport {
    public static native <A extends java.lang.annotation.Annotation> java.util.Optional<A> findAnnotation(
            java.lang.reflect.AnnotatedElement element, Class<A> type);
}
