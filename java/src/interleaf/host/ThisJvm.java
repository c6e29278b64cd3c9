package interleaf.host;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** What a check takes over from the JVM that runs the tests. */
final class ThisJvm {
    /** The properties by which a JVM describes itself and its machine. The checker has its own. */
    private static final Pattern OWN = Pattern.compile("(sun|os|jdk\\.module|java\\.(vm|runtime|specification|class))\\..*"
            + "|java\\.(vendor.*|version.*|home|library\\.path)|jdk\\.debug|.*\\.class\\.path"
            + "|(file|path|line)\\.separator|(file|native|std...?)\\.encoding");
    /** The checker fixes these, unless the build has chosen them. */
    private static final Pattern FIXED = Pattern.compile("user\\.(language|country|script|variant|timezone|name)");

    private ThisJvm() {}

    /** Each as {@code -Dkey=value}. */
    static List<String> properties() {
        List<String> words = new ArrayList<>();
        List<String> given = ManagementFactory.getRuntimeMXBean().getInputArguments();
        for (String key : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            String word = "-D" + key + "=" + System.getProperty(key);
            if (!key.isEmpty() && !OWN.matcher(key).matches() && (!FIXED.matcher(key).matches() || given.contains(word))) {
                words.add(word);
            }
        }
        return words;
    }

    /** As the key {@code classpath} takes it. */
    static String classPath(ClassLoader testLoader) {
        Set<String> entries = new LinkedHashSet<>();
        for (ClassLoader loader = testLoader; loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader) {
                for (URL url : ((URLClassLoader) loader).getURLs()) {
                    if (url.getProtocol().equals("file")) {
                        entries.add(Paths.get(URI.create(url.toString().replace(" ", "%20"))).toString());
                    }
                }
            }
        }
        for (String property : new String[] {"java.class.path", "jdk.module.path"}) {
            entries.addAll(Arrays.asList(System.getProperty(property, "").split(File.pathSeparator)));
        }
        return Binary.pathList(entries);
    }
}
