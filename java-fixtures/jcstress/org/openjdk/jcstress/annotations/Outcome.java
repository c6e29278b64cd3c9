package org.openjdk.jcstress.annotations;

import java.lang.annotation.*;

/** Stands in for jcstress's type of this name. */
@Repeatable(Outcome.Outcomes.class)
@Retention(RetentionPolicy.RUNTIME)
public @interface Outcome {
    Expect expect();
    String[] id() default "";
    String desc() default "";

    @Retention(RetentionPolicy.RUNTIME)
    @interface Outcomes {
        Outcome[] value();
    }
}
