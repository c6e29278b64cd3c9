import gov.nasa.jpf.util.TypeRef;
import gov.nasa.jpf.util.test.TestJPF;
import gov.nasa.jpf.vm.Verify;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The tests whose names start with "right" pass, and the others fail. */
public class ExpectationsTest extends TestJPF {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Test {}

    private int count;

    private void incrementTwice() throws InterruptedException {
        Thread other = new Thread(() -> count++);
        other.start();
        count++;
        other.join();
    }

    @Test
    public void rightCleanRun() throws InterruptedException {
        if (verifyNoPropertyViolation()) {
            incrementTwice();
            assertTrue(count >= 1);
        }
    }

    @Test
    public void rightCounters() {
        if (verifyNoPropertyViolation()) {
            Verify.putValue("odd = \0", Verify.getInt(1, 3));
            Verify.incrementCounter(7);
        } else {
            assertEquals(3, Verify.getCounter(7));
            assertEquals(3, Verify.getValue("odd = \0"));
        }
    }

    @Test
    public void rightDetails() throws InterruptedException {
        if (verifyAssertionErrorDetails("expected 2 but was 1")) {
            incrementTwice();
            assertEquals(2, count);
        }
    }

    @Test
    public void rightException() {
        if (verifyUnhandledException("java.lang.ArithmeticException")) {
            count = 1 / count;
        }
    }

    @Test
    public synchronized void rightDeadlock() throws InterruptedException {
        if (verifyDeadlock()) {
            wait();
        }
    }

    @Test
    public void rightRace() throws InterruptedException {
        String detector = "gov.nasa.jpf.listener.PreciseRaceDetector";
        if (verifyPropertyViolation(new TypeRef(detector), "+listener=" + detector)) {
            incrementTwice();
        }
    }

    @Test
    public void wrongCleanRun() throws InterruptedException {
        if (verifyNoPropertyViolation()) {
            incrementTwice();
            assertEquals(2, count);
        }
    }

    @Test
    public void wrongSuperclass() {
        if (verifyUnhandledException("java.lang.RuntimeException")) {
            count = 1 / count;
        }
    }

    @Test
    public void wrongSampledRun() throws InterruptedException {
        if (verifyNoPropertyViolation("+search.class=.search.RandomSearch")) {
            incrementTwice();
        }
    }
}
