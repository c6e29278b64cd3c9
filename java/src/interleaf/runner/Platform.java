package interleaf.runner;

import interleaf.junit.InterleafExtension;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists and runs tests with the launcher of JUnit 5 or 6. An id is JUnit's own. */
final class Platform implements TestExecutionListener {
    /** These only repeat tests that are found without them. */
    private static final List<String> RELAYS = Arrays.asList("[engine:junit-vintage]", "[engine:junit-platform-suite]");

    /** Listeners on the class path write reports, which would be thrown away. */
    private static Launcher launcher() {
        return LauncherFactory.create(LauncherConfig.builder().enableTestExecutionListenerAutoRegistration(false).build());
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    static void list(List<Class<?>> classes) throws ClassNotFoundException {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (Class<?> type : classes) {
            selectors.add(DiscoverySelectors.selectClass(type));
        }
        TestPlan plan = launcher().discover(request(selectors));
        for (TestIdentifier engine : plan.getRoots()) {
            if (!RELAYS.contains(engine.getUniqueId())) {
                listBelow(engine, "", plan);
            }
        }
    }

    private static void listBelow(TestIdentifier parent, String parentsClass, TestPlan plan) throws ClassNotFoundException {
        for (TestIdentifier node : plan.getChildren(parent)) {
            TestSource source = node.getSource().orElse(null);
            String type = source instanceof ClassSource ? ((ClassSource) source).getClassName() : parentsClass;
            if (!plan.getChildren(node).isEmpty()) {
                listBelow(node, type, plan);
                continue;
            }
            String method = source instanceof ClassSource ? "" : node.getDisplayName();
            if (source instanceof MethodSource) {
                type = ((MethodSource) source).getClassName();
                method = ((MethodSource) source).getMethodName();
            }
            List<String> words = new ArrayList<>(Arrays.asList(node.isTest() ? Front.TEST : Front.GROUP, node.getUniqueId(), type, method));
            if (node.getUniqueId().startsWith("[engine:junit-jupiter]") && Main.isPresent("org.junit.jupiter.api.extension.InvocationInterceptor")) {
                words.addAll(InterleafExtension.options(Main.load(type), source instanceof MethodSource ? methodOf((MethodSource) source) : null));
            }
            Front.tell(words.toArray(new String[0]));
        }
    }

    /** `MethodSource` can give this itself only since JUnit 5.7. */
    private static Method methodOf(MethodSource source) throws ClassNotFoundException {
        return ReflectionSupport.findMethod(Main.load(source.getClassName()), source.getMethodName(), source.getMethodParameterTypes())
                .orElse(null);
    }

    static void run(List<String> ids) {
        List<DiscoverySelector> selectors = new ArrayList<>();
        for (String id : ids) {
            selectors.add(DiscoverySelectors.selectUniqueId(id));
        }
        launcher().execute(request(selectors), new Platform());
    }

    public void dynamicTestRegistered(TestIdentifier node) {
        Front.tell(Front.MADE, node.getUniqueId(), node.getDisplayName());
    }

    public void executionSkipped(TestIdentifier node, String reason) {
        Front.tell(Front.SKIPPED, String.valueOf(reason));
    }

    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        Throwable cause = result.getThrowable().orElse(null);
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            Front.fail(cause != null ? cause : new AssertionError(node.getDisplayName() + " failed"));
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            Front.tell(Front.SKIPPED, cause == null ? "it was aborted" : String.valueOf(cause.getMessage()));
        } else if (node.isTest()) {
            Front.tell(Front.PASSED);
        }
    }
}
