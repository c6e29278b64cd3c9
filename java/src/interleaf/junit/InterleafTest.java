package interleaf.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Use in place of {@code @Test} to check the method under every interleaving of its threads. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Test
@ExtendWith(InterleafExtension.class)
public @interface InterleafTest {
    Expect expect() default Expect.VERIFIED;

    /** Whether a data race is a violation. */
    boolean races() default false;

    /** The search is incomplete, and the test fails, after this long. */
    String timeLimit() default "60s";

    /** A file in which to save the schedule of a violation. */
    String saveSchedule() default "";

    /** A file with a saved schedule, to run instead of searching. */
    String replay() default "";

    /** More words for the command line, such as {@code "+property.termination=true"}. */
    String[] options() default {};
}
