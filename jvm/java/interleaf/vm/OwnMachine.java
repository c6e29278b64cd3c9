package interleaf.vm;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.util.Properties;
import java.util.jar.JarFile;

/** The checked program, as it sees itself when it attaches to its own process to load an agent. */
public final class OwnMachine extends VirtualMachine {
    private OwnMachine() {
        super(null, null);
    }

    @Override
    public void loadAgent(String path, String options) throws AgentLoadException, AgentInitializationException {
        try (JarFile jar = new JarFile(path)) {
            String name = jar.getManifest() == null ? null : jar.getManifest().getMainAttributes().getValue("Agent-Class");
            if (name == null) {
                throw new AgentLoadException("Agent JAR not found or no Agent-Class attribute");
            }
            if (Loaders.builtIn(Loader.APPLICATION, name) == null) {
                Agents.append(Loader.APPLICATION, jar);
            }
            start(Class.forName(name, true, Loader.APPLICATION), options == null ? "" : options);
        } catch (InvocationTargetException failure) {
            throw new AgentInitializationException("Agent JAR loaded but agent failed to initialize");
        } catch (IOException | ReflectiveOperationException unusable) {
            throw new AgentLoadException(unusable.toString());
        }
    }

    private static void start(Class<?> agent, String options) throws ReflectiveOperationException {
        try {
            agent.getDeclaredMethod("agentmain", String.class, Instrumentation.class).invoke(null, options, new Agents());
        } catch (NoSuchMethodException wantsLess) {
            agent.getDeclaredMethod("agentmain", String.class).invoke(null, options);
        }
    }

    private static Error unsupported() {
        return Host.unsupported("native agents and the management agent are not supported. Leave them out of the check.");
    }

    @Override public void detach() {}
    @Override public Properties getSystemProperties() { return (Properties) System.getProperties().clone(); }
    @Override public Properties getAgentProperties() { return new Properties(); }
    @Override public void loadAgent(String path) throws AgentLoadException, AgentInitializationException { loadAgent(path, null); }
    @Override public void loadAgentLibrary(String name) { throw unsupported(); }
    @Override public void loadAgentLibrary(String name, String options) { throw unsupported(); }
    @Override public void loadAgentPath(String path) { throw unsupported(); }
    @Override public void loadAgentPath(String path, String options) { throw unsupported(); }
    @Override public void startManagementAgent(Properties settings) { throw unsupported(); }
    @Override public String startLocalManagementAgent() { throw unsupported(); }
}
