package overlay.java.lang;

import interleaf.vm.Host;
import interleaf.vm.Modules;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** There is one layer. It has the one module of the JDK, under the name of each of the real ones. */
public class ModuleLayer_ {
    public static ModuleLayer boot() {
        return ModuleLayer.empty();
    }

    public Set<Module> modules() {
        return Set.of(Modules.LIBRARY);
    }

    public Optional<Module> findModule(String name) {
        return Host.hasModule(Objects.requireNonNull(name)) ? Optional.of(Modules.LIBRARY) : Optional.empty();
    }
}
