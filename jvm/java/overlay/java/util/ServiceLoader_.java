package overlay.java.util;

import interleaf.vm.Service;
import java.util.Iterator;
import java.util.ServiceLoader;

public class ServiceLoader_ {
    private Class<?> service;
    private ClassLoader loader;

    private Iterator<ServiceLoader.Provider<Object>> newLookupIterator() {
        return Service.providers(service, loader).iterator();
    }
}
