package gov.nasa.jpf.annotation;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** State matching disregards this field. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface FilterField {
    /** A boolean key of the configuration. If one is named, the field is filtered only when it is true. */
    String condition() default "";

    /** Filters when the condition is false instead. */
    boolean invert() default false;
}
