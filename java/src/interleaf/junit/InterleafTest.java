package interleaf.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Use in place of {@code @Test} to check the method under every interleaving of its threads. On a class, it checks
 * each of the tests in that, parameterized, repeated and dynamic ones too.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@Test
@ExtendWith(InterleafExtension.class)
public @interface InterleafTest {
    Expect expect() default Expect.VERIFIED;

    /** Whether a data race is a violation. */
    boolean races() default false;

    /** The search is incomplete, and the test fails, after this long. Without it the limit is 60 seconds. */
    String timeLimit() default "";

    /** Passes, as no proof, if this many sampled executions show no violation. */
    int executions() default -1;

    /** Passes, as no proof, if no schedule with at most this many preemptions has a violation. */
    int preemptions() default -1;

    /** Passes, as no proof, if the search is still going after this many seconds and has found no violation. */
    int seconds() default -1;

    /** A file in which to save the schedule of a violation. */
    String saveSchedule() default "";

    /** A file with a saved schedule, to run instead of searching. */
    String replay() default "";

    /** More words for the command line, such as {@code "+property.termination=true"}. */
    String[] options() default {};
}
