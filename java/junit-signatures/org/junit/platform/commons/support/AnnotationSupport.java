package org.junit.platform.commons.support;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;

public final class AnnotationSupport {
    public static native <A extends Annotation> Optional<A> findAnnotation(AnnotatedElement element, Class<A> type);

    public static native List<Method> findAnnotatedMethods(
            Class<?> owner, Class<? extends Annotation> type, HierarchyTraversalMode order);
}
