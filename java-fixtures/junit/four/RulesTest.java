package four;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.util.List;
import org.junit.Ignore;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class RulesTest {
    @Rule public final TemporaryFolder folder = new TemporaryFolder();
    @Parameterized.Parameter public boolean isLocked;
    private int count;

    @Parameterized.Parameters
    public static List<Boolean> lockings() {
        return List.of(true, false);
    }

    // verdict: RulesTest#adds[0] verified
    // verdict: RulesTest#adds[1] failed
    @Test(timeout = 500)
    public void adds() throws InterruptedException {
        Runnable add = () -> {
            synchronized (isLocked ? this : new Object()) {
                count++;
            }
        };
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assertEquals(2, count);
    }

    // verdict: RulesTest#hasAFolder[0] verified
    // verdict: RulesTest#hasAFolder[1] skipped
    @Test
    public void hasAFolder() throws Exception {
        assumeTrue(isLocked);
        assertTrue(folder.newFile().isFile());
    }

    public static class Plain {
        // verdict: RulesTest$Plain#throwsAsItShould verified
        @Test(expected = ArithmeticException.class)
        public void throwsAsItShould() {
            Math.floorDiv(1, 0);
        }

        // verdict: RulesTest$Plain#sleepsTooLong failed
        @Test(timeout = 1000)
        public void sleepsTooLong() throws InterruptedException {
            Thread.sleep(5000);
        }

        // verdict: RulesTest$Plain#isIgnored skipped
        @Test
        @Ignore
        public void isIgnored() {}
    }

    public static class Three extends junit.framework.TestCase {
        // verdict: RulesTest$Three#testFails failed
        public void testFails() {
            fail();
        }
    }
}
