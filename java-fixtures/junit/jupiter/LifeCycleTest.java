package jupiter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifeCycleTest {
    private static int leaked;
    private int count;

    @BeforeEach
    void startAtTen() {
        count = 10;
    }

    @AfterAll
    static void nothingHasLeaked() {
        assertEquals(0, leaked);
    }

    private void addTwice(boolean isLocked) throws InterruptedException {
        Runnable add = () -> {
            synchronized (isLocked ? this : new Object()) {
                count++;
            }
        };
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        assertEquals(12, count);
    }

    // verdict: LifeCycleTest#adds[1] verified
    // verdict: LifeCycleTest#adds[2] failed
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void adds(boolean isLocked) throws InterruptedException {
        addTwice(isLocked);
    }

    // verdict: LifeCycleTest#made[1] verified
    // verdict: LifeCycleTest#made[2][1] failed
    // verdict: LifeCycleTest#made[3] verified
    @TestFactory
    List<DynamicNode> made() {
        return List.of(
                dynamicTest("locked", () -> addTwice(true)),
                dynamicContainer("inner", List.of(dynamicTest("unlocked", () -> addTwice(false)))),
                dynamicTest("locked again", () -> addTwice(true)));
    }

    // verdict: LifeCycleTest#leaks failed
    @Test
    void leaks() {
        leaked++;
    }

    // verdict: LifeCycleTest#isVetoed failed
    @Test
    @ExtendWith(Veto.class)
    void isVetoed() {}

    static class Veto implements AfterEachCallback {
        @Override
        public void afterEach(ExtensionContext context) {
            throw new IllegalStateException("vetoed");
        }
    }

    // verdict: LifeCycleTest#hasParameters verified
    @Test
    void hasParameters(@TempDir Path folder, TestInfo info) throws Exception {
        Files.writeString(folder.resolve("name"), info.getDisplayName());
        assertTrue(Files.readString(folder.resolve("name")).startsWith("hasParameters"));
    }

    // verdict: LifeCycleTest#seesProperties verified
    @Test
    void seesProperties() {
        assertEquals("a b", System.getProperty("given"));
    }

    // verdict: LifeCycleTest#assumesTooMuch skipped
    @Test
    void assumesTooMuch() {
        assumeTrue(count > 10);
    }

    // verdict: LifeCycleTest#isDisabled skipped
    @Test
    @Disabled
    void isDisabled() {}

    // verdict: LifeCycleTest#exits failed
    @Test
    void exits() {
        System.exit(0);
    }

    @Nested
    class Inner {
        // verdict: LifeCycleTest$Inner#isSetUp verified
        @Test
        void isSetUp() throws InterruptedException {
            addTwice(true);
        }
    }
}
