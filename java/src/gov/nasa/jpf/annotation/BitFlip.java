package gov.nasa.jpf.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Accepted for JPF's sake, where it needs a listener that interleaf lacks. */
@Retention(RetentionPolicy.RUNTIME)
public @interface BitFlip {
    int value() default 1;
}
