package interleaf.vm;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Opens the URL of one resource. */
public final class Resource extends URLStreamHandler {
    private final String name;
    private final int place;

    Resource(String name, int place) {
        this.name = name;
        this.place = place;
    }

    /** Where on the class path a class comes from, or null. */
    public static URL root(Class<?> type) {
        String[] places = Host.resourcePlaces(type.getName().replace('.', '/') + ".class");
        try {
            return places.length == 0 || places[0].isEmpty() ? null : new File(places[0]).toURI().toURL();
        } catch (MalformedURLException impossible) {
            throw Host.unsupported(impossible.toString());
        }
    }

    URL url(String root) {
        String text = root.isEmpty() ? "jrt:/java.base/" + name
                : Host.fileSize(root) == Host.FOLDER ? new File(root, name).toURI().toString()
                : "jar:" + new File(root).toURI() + "!/" + name;
        try {
            return new URL(null, text, this);
        } catch (MalformedURLException impossible) {
            throw Host.unsupported(impossible.toString());
        }
    }

    @Override
    protected URLConnection openConnection(URL url) {
        return new URLConnection(url) {
            @Override
            public void connect() {}

            @Override
            public InputStream getInputStream() {
                return new ByteArrayInputStream(Host.resource(name, place));
            }
        };
    }
}
