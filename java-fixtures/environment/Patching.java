// Loads itself as an agent, and in some executions changes a constant of a class that has run before.

import com.sun.tools.attach.VirtualMachine;
import gov.nasa.jpf.vm.Verify;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

public class Patching implements ClassFileTransformer {
    static Instrumentation instrumentation;

    static class Coin {
        String side() {
            return "heads";
        }
    }

    public static void agentmain(String options, Instrumentation given) {
        instrumentation = given;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] file) {
        return new String(file, StandardCharsets.ISO_8859_1).replace("heads", "tails").getBytes(StandardCharsets.ISO_8859_1);
    }

    static String toss() {
        return new Coin().side();
    }

    public static void main(String[] args) throws Exception {
        VirtualMachine.attach(Long.toString(ProcessHandle.current().pid())).loadAgent(args[0]);
        instrumentation.addTransformer(new Patching(), true);
        assert toss().equals("heads");
        boolean patches = !Verify.getBoolean();
        if (patches) {
            instrumentation.retransformClasses(Coin.class, ArrayList.class, List.class);
        }
        System.out.println(patches + ": " + new ArrayList<>(List.of(toss())).get(0));
    }
}
